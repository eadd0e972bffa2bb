import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = join(ROOT, "dist/command/bitprune.cjs");

/** A folder that holds `files` until the test ends. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "bitprune-test-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Starts Node with its standard input open. `until` waits for a pattern on a stream; `ended` for the exit. */
export function startNode(args, { cwd = ROOT, env = {} } = {}) {
  // Loading extra certificates more than doubles Node's start-up time.
  const unset = { NODE_EXTRA_CA_CERTS: undefined, BITPRUNE_QUEUE: undefined };
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...unset, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  const ended = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...printed })));
  const until = (pattern, name = "stdout") =>
    new Promise((resolve, reject) => {
      const look = () => pattern.test(printed[name]) && resolve(printed[name]);
      child[name].on("data", look);
      ended.then(() => reject(new Error(`ended without ${pattern}: ${printed.stdout}${printed.stderr}`)));
      look();
    });
  return { child, ended, until };
}

/** Starts the built command. `args` is a list, or a string to split at spaces. */
export function startCommand(args, options = {}) {
  return startNode([COMMAND, ...(typeof args === "string" ? args.split(" ") : args)], options);
}

/** Runs the built command to its end: `{ code, stdout, stderr }`. */
export function runCommand(args, { stdin = "", ...options } = {}) {
  const { child, ended } = startCommand(args, options);
  child.stdin.end(stdin);
  return ended;
}

/** Runs an ES module that may import "bitprune". */
export function runProgram(source, options = {}) {
  return startNode(["--input-type=module", "-e", source], options).ended;
}
