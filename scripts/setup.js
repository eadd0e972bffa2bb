// Installs and builds whatever is missing or stale, and otherwise does nothing.
import { readJson, runOrExit } from "./project.js";

/** @typedef {{ version?: string, optional?: boolean }} LockedPackage */

/** @returns {boolean} */
function installMatchesLock() {
  /** @type {{ packages: Record<string, LockedPackage> } | undefined} */
  const lock = readJson("package-lock.json");
  return Object.entries(lock?.packages ?? {}).every(([path, locked]) => {
    if (path === "" || locked.optional) return true;
    /** @type {LockedPackage | undefined} */
    const installed = readJson(`${path}/package.json`);
    return installed?.version === locked.version;
  });
}

if (!installMatchesLock()) {
  console.error("Installing dependencies");
  const args = ["ci", "--include=dev", "--ignore-scripts"];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith("npm-cli.js")) runOrExit(process.execPath, [npm, ...args]);
  else runOrExit(`npm ${args.join(" ")}`, [], { shell: true });
}

await import("./build.js");
