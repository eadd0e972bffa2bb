import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runCommand, scratchFolder, startCommand } from "../support/command.js";

function folderWithPipes(...names) {
  const cwd = scratchFolder();
  execFileSync("mkfifo", names, { cwd });
  return cwd;
}

describe.skipIf(process.platform === "win32")("named pipes", () => {
  test("are read and written", async () => {
    const cwd = folderWithPipes("in", "out");
    const ended = runCommand("game connect4 in -o out", { cwd });
    await writeFile(join(cwd, "in"), "4455\n");
    expect(await readFile(join(cwd, "out"), "utf8")).toBe("4455 18\n");
    expect(await ended).toMatchObject({ code: 0, stderr: "" });
  });

  test.each(["game tree pipe", "queens list 8 -o pipe"])(
    "%s stops although nobody is at the other end",
    async (args) => {
      expect(await runCommand(`${args} --timeout 50ms`, { cwd: folderWithPipes("pipe") })).toMatchObject({ code: 3 });
    },
  );
});

test("/dev/stdin and /dev/stdout are the standard streams", async () => {
  const result = await runCommand("game tree /dev/stdin -o /dev/stdout", { stdin: "[1,2]" });
  expect(result).toMatchObject({ code: 0, stdout: "2\n" });
});

test("a reader that has stalled does not hold up a stop after bad input", async () => {
  const { child } = startCommand("game connect4 --timeout 400ms");
  child.stderr.pause();
  child.stdin.write("9\n".repeat(20_000));
  // On a busy machine the time limit may come before the first line is read.
  expect([2, 3]).toContain(await new Promise((resolve) => child.on("exit", resolve)));
});
