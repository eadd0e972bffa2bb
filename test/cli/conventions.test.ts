// What every command does alike, shown on N-Queens.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseDuration } from "../../src/cli/flags.js";
import { runCommand, scratchFolder, startCommand } from "../support/command.js";

test.skipIf(process.platform === "win32").each([
  ["SIGINT", 130, 1],
  ["SIGTERM", 143, 2],
])("%s ends a search with %i", async (signal, code, threads) => {
  const { child, until, ended } = startCommand(`queens list 22 --threads ${threads}`);
  await until(/\n/);
  child.kill(signal);
  expect(await ended).toMatchObject({ code });
});

test("a closed pipe ends the command quietly", async () => {
  const { child, until, ended } = startCommand("queens list 20");
  await until(/\n/);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

test("a reader that has stalled does not hold up the time limit", async () => {
  const { child } = startCommand("queens list 16 --timeout 300ms");
  child.stdout.pause();
  expect(await new Promise((resolve) => child.on("exit", resolve))).toBe(3);
});

test("the time limit ends a wait for input", async () => {
  expect(await startCommand("queens count --timeout 100ms").ended).toMatchObject({ code: 3 });
});

test("--out appears only when it is complete", async () => {
  const cwd = scratchFolder({ "kept.txt": "old" });
  await runCommand("queens count 8 -o count.txt", { cwd });
  expect(readFileSync(join(cwd, "count.txt"), "utf8")).toBe("92\n");
  await runCommand("queens count 24 --timeout 50ms -o none.txt", { cwd });
  expect(readdirSync(cwd).sort()).toEqual(["count.txt", "kept.txt"]);

  const { child, ended } = startCommand("queens list 18 -o kept.txt --threads 1", { cwd });
  const partial = join(cwd, "kept.txt.partial");
  await expect.poll(() => existsSync(partial) && readFileSync(partial).length, { timeout: 30_000 }).toBeGreaterThan(0);
  child.kill("SIGINT");
  await ended;
  expect(readFileSync(join(cwd, "kept.txt"), "utf8")).toBe("old");
  expect(readFileSync(partial, "utf8")).toMatch(/^1 3 5 2 8 15 12 16 13 17 6 18 7 4 11 9 14 10\n[\s\S]*\n$/);
});

test.each([
  ["queens count 30 -o nowhere/count.txt", 4, /can't write .*no such folder/],
  ["queens count 30 --out=", 2, /--out is empty/],
  ["queens count 8 --threads 0", 2, /--threads/],
  ["queens count 8 --timeout soon", 2, /"soon"/],
  ["queens count 8 --fast", 2, /unknown option/],
  ["queens sort", 2, /unknown command/],
])("%s fails at once, in one or two lines", async (args, code, message) => {
  const result = await runCommand(args, { cwd: scratchFolder() });
  expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(message) });
  expect(result.stderr.trimEnd().split("\n").length).toBeLessThanOrEqual(2);
});

test("times have units", () => {
  expect(["500ms", "90s", "5m", "2h", "1.5"].map(parseDuration)).toEqual([500, 90_000, 300_000, 7_200_000, 1500]);
});
