// Serves a folder on localhost, for the playground and the browser's tests: `node scripts/serve.js [HOME]`.
import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";
import { root } from "./project.js";

/**
 * Files that start with a dot, such as .git, are not served.
 * @param {string} folder
 * @param {string} [home] The subfolder that `/` leads to.
 * @returns {Promise<{ url: string, close(): void }>}
 */
export async function serve(folder = root, home = undefined) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    // A page's relative links work only with a slash after its folder.
    const leadsHome = home !== undefined && (request.url === "/" || request.url === `/${home}`);
    if (leadsHome) response.writeHead(302, { location: `/${home}/` }).end();
    else files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, close: () => void server.close().closeAllConnections() };
}

if (process.argv[1] === import.meta.filename) console.log(`Open ${(await serve(root, process.argv[2])).url}`);
