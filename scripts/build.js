// Builds each part of dist/ whose sources have changed. Staleness goes by content, since git does not keep file times.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { readJson, root, runOrExit } from "./project.js";

const STAMPS = "dist/stamps.json";
const TOOLCHAIN = ["package-lock.json", "scripts/build.js"];

/** @typedef {{ name: string, sources: string[], outputs: string[], build: () => void | Promise<void> }} Target */

/**
 * @param {string} path a file or folder, from the project's root
 * @returns {string[]}
 */
function filesIn(path) {
  if (!existsSync(join(root, path))) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesIn(`${path}/${name}`));
}

/**
 * Covers the outputs too, so that one that was deleted or damaged is built again.
 * @param {Target} target
 * @returns {string}
 */
function stampOf({ sources, outputs }) {
  const hash = createHash("sha256");
  for (const file of [...sources, ...TOOLCHAIN, ...outputs].flatMap(filesIn)) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest("hex");
}

/**
 * Embeds the kernel in a JavaScript module, so that bundlers and installers have no file to lose.
 * @param {string} entry
 * @param {string} name
 * @param {string} output
 * @returns {Promise<void>}
 */
async function compileKernel(entry, name, output) {
  const asc = await import("assemblyscript/asc");
  // Function names cost little and make profiles readable.
  const args = [entry, "--baseDir", root, "--target", name, "--outFile", "kernel.wasm", "--debug"];
  const { error } = await asc.main(args, {
    stderr: process.stderr,
    writeFile(_name, binary) {
      writeFileSync(join(root, output), `export default "${Buffer.from(binary).toString("base64")}";\n`);
    },
  });
  if (error) {
    console.error(`${entry}: ${error.message}`);
    process.exit(1);
  }
}

/** @returns {void} */
function compileTypeScript() {
  for (const folder of ["dist/src", "dist/bench"]) rmSync(join(root, folder), { recursive: true, force: true });
  runOrExit(process.execPath, [join(root, "node_modules/typescript/bin/tsc")]);
}

/**
 * The command ships as a few CommonJS chunks, which start 30 to 50 ms sooner than its many ES modules.
 * @returns {Promise<void>}
 */
async function bundleCommand() {
  const { build } = await import("rolldown");
  const dir = join(root, "dist/command");
  await build({
    input: { bitprune: join(root, "dist/src/cli/main.js") },
    platform: "node",
    external: (id) => !isAbsolute(id) && !/^[.#]/.test(id),
    checks: { ineffectiveDynamicImport: false },
    output: {
      dir,
      cleanDir: true,
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      comments: false,
      dynamicImportInCjs: false,
    },
  });
  chmodSync(join(dir, "bitprune.cjs"), 0o755);
}

/**
 * Each assembly/SOLVER/ENGINE/index.ts is a kernel, which src/ imports as "#kernels/SOLVER-ENGINE".
 * A target in asconfig.json of that name gives it options, and one named SOLVER-ENGINE-VARIANT builds it once more.
 * @returns {Target[]}
 */
function kernelTargets() {
  /** @type {{ targets: Record<string, unknown> } | undefined} */
  const config = readJson("asconfig.json");
  return filesIn("assembly").flatMap((entry) => {
    const [, solver, engine, file] = entry.split("/");
    if (file !== "index.ts") return [];
    const variants = Object.keys(config?.targets ?? {}).filter((name) => name.startsWith(`${solver}-${engine}-`));
    const common = filesIn(`assembly/${solver}`).filter((path) => path.split("/").length === 3);
    return [`${solver}-${engine}`, ...variants].map((name) => ({
      name: `the ${name} kernel`,
      sources: ["asconfig.json", "assembly/shared", ...common, `assembly/${solver}/${engine}`],
      outputs: [`dist/kernels/${name}.js`],
      build: () => compileKernel(entry, name, `dist/kernels/${name}.js`),
    }));
  });
}

/** @type {Target} */
const typeScriptTarget = {
  name: "TypeScript",
  sources: ["tsconfig.json", "package.json", "src", "bench"],
  outputs: ["dist/src", "dist/bench"],
  build: compileTypeScript,
};

/** @type {Target} */
const commandTarget = {
  name: "the command",
  sources: ["dist/src", "dist/kernels"],
  outputs: ["dist/command"],
  build: bundleCommand,
};

/** @type {Record<string, string>} */
const stamps = readJson(STAMPS) ?? {};
mkdirSync(join(root, "dist/kernels"), { recursive: true });
for (const target of [...kernelTargets(), typeScriptTarget, commandTarget]) {
  if (stamps[target.name] === stampOf(target)) continue;
  console.error(`Building ${target.name}`);
  // A build that fails half-way must not pass for the one before it.
  writeFileSync(join(root, STAMPS), JSON.stringify({ ...stamps, [target.name]: undefined }));
  await target.build();
  stamps[target.name] = stampOf(target);
  writeFileSync(join(root, STAMPS), JSON.stringify(stamps));
}
