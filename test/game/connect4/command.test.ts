import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMAND, runCommand, scratchFolder, startCommand, startNode } from "../../support/command.js";

const LATE = "414726666733371626411523321271772";

test("positions, files and standard input are answered in order, and an illegal line spoils no other", async () => {
  const cwd = scratchFolder({ "1.txt": `${LATE} ignored\r\n\r\n5555555\r\n4\x1b[2J\r\n2323232\r\n` });
  const { code, stdout, stderr } = await runCommand("game connect4 44x3 1.txt - 445566", { cwd, stdin: "44553" });
  expect(stdout).toBe(`44x3 invalid\n${LATE} -2\n5555555 invalid\n4_[2J invalid\n2323232 over\n44553 -18\n445566 18\n`);
  expect(stderr).toMatch(/44x3: move 3: .*\n.*1\.txt: line 3: move 7: column 5 is full\n.*line 4: move 2: .*\n$/);
  expect(code).toBe(2);
});

test("--all-moves gives seven scores", async () => {
  expect(await runCommand(`game connect4 ${LATE} --all-moves`)).toMatchObject({
    code: 0,
    stdout: `${LATE} - - -4 -2 -4 - -\n`,
    stderr: "",
  });
});

test("a terminal shows the board with each column's score, but not for a long list", async () => {
  const cwd = scratchFolder({ one: LATE, many: `${LATE}\n`.repeat(11) });
  const asTerminal = ["--import", "data:text/javascript,process.stdout.isTTY=true", COMMAND];
  const args = [...asTerminal, "game", "connect4", LATE, "one", "many"];
  const { stdout } = await startNode(args, { cwd, env: { NO_COLOR: "1" } }).ended;
  const drawn = `${LATE} -2\n.*7\n(│.*│\n){6}└─+┘\n +- +- +-4 +-2 +-4 +- +-\n.*Best: 4.\n\n`;
  expect(stdout).toMatch(new RegExp(`^(${drawn}){2}(${LATE} -2\n){11}$`));
});

test("JSON has one object a record", async () => {
  const { stdout } = await runCommand("game connect4 --json --all-moves", { stdin: `${LATE}\n304\n2323232\n` });
  const moveScores = [null, null, -4, -2, -4, null, null];
  expect(stdout.trim().split("\n").map(JSON.parse)).toEqual([
    { line: 1, moves: LATE, status: "solved", score: -2, moveScores, bestMoves: [4] },
    { line: 2, moves: "304", status: "invalid", reason: expect.stringMatching(/^move 2/) },
    { line: 3, moves: "2323232", status: "over", score: -18 },
  ]);
});

test.each([1, 2])("each line is answered as it comes, and Ctrl-C stops the empty board (%i threads)", async (k) => {
  const { child, until, ended } = startCommand(`game connect4 --threads ${k}`);
  child.stdin.write("44553\n");
  await until(/44553 -18\n/);
  child.stdin.write("8\nstart\n");
  await until(/8 invalid\n/);
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ code: 130, stdout: "44553 -18\n8 invalid\n" });
});

test("--timeout stops the empty board, and keeps the finished records", async () => {
  const cwd = scratchFolder();
  expect(await runCommand("game connect4 44553 start --timeout 1s -o out", { cwd })).toMatchObject({ code: 3 });
  expect(readFileSync(join(cwd, "out.partial"), "utf8")).toBe("44553 -18\n");
});

test("an endless line is refused after the lines before it are answered", async () => {
  expect(await runCommand("game connect4", { stdin: `44553\n${"1".repeat(200_000)}` })).toMatchObject({
    code: 2,
    stdout: "44553 -18\n",
    stderr: expect.stringMatching(/standard input: line 2 is longer than the limit of 64 KiB/),
  });
});
