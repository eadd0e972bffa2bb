import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { queens, toDlx } from "../../bench/generators/cover.js";
import { runCommand, scratchFolder, startCommand, startNode } from "../support/command.js";

const SHEET = ";a;b;c\r\nété;1;;1\r\nhiver;;1;\r\nmai;1;1;\r\njuin;;;1\r\n";

test("count reads a packed Windows file, and JSON names the engine", async () => {
  const cwd = scratchFolder({ "plan.csv.gz": gzipSync(Buffer.from(SHEET, "latin1")) });
  const { code, stdout } = await runCommand("cover count plan.csv.gz --engine bitset --json", { cwd });
  expect([code, JSON.parse(stdout)]).toEqual([0, { count: "2", engine: "bitset" }]);
});

test("list answers in labels, or else in items", async () => {
  expect((await runCommand("cover list", { stdin: SHEET })).stdout).toBe("été\nhiver\n\nmai\njuin\n");
  expect((await runCommand("cover list --limit 1 --json", { stdin: SHEET })).stdout).toBe(
    '{"options":[0,1],"labels":["été","hiver"]}\n',
  );
  expect((await runCommand("cover list", { stdin: "a b | x\nb x:red\nx:red a" })).stdout).toBe("b x:red\nx:red a\n");
});

test("no cover is a count of 0, and a no from list", async () => {
  const stdin = "a lonely\na\n";
  expect(await runCommand("cover count", { stdin })).toMatchObject({
    code: 0,
    stdout: "0\n",
    stderr: expect.stringContaining("lonely"),
  });
  expect(await runCommand("cover list", { stdin })).toMatchObject({ code: 1, stdout: "" });
});

test("bad input names the file, the line and the item", async () => {
  const result = await runCommand("cover count bad.dlx", { cwd: scratchFolder({ "bad.dlx": "a b\na\nb zed\n" }) });
  expect(result).toMatchObject({
    code: 2,
    stdout: "",
    stderr: 'bitprune: bad.dlx: line 3: the item "zed" is not declared\n',
  });
});

test("a count that runs out of time prints no count", async () => {
  const result = await runCommand("cover count --threads 1 --timeout 300ms", { stdin: toDlx(queens(30)) });
  expect(result).toMatchObject({ code: 3, stdout: "" });
});

test("an endless list ends quietly when its reader does", async () => {
  const { child, until, ended } = startCommand("cover list --json");
  child.stdin.end(toDlx(queens(24)));
  await until(/\n/);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

test("the pentomino example draws a tiling", async () => {
  const { code, stdout } = await startNode(["examples/pentomino.js"]).ended;
  const grid = stdout
    .trim()
    .split("\n")
    .map((row) => row.split(" "));
  expect([code, grid.map((row) => row.length)]).toEqual([0, Array(6).fill(10)]);
  expect(grid.flat().sort().join("")).toBe([..."FILNPTUVWXYZ"].map((letter) => letter.repeat(5)).join(""));
  const isJoined = (letter, r, c) =>
    [grid[r - 1]?.[c], grid[r + 1]?.[c], grid[r][c - 1], grid[r][c + 1]].includes(letter);
  expect(grid.every((row, r) => row.every((letter, c) => isJoined(letter, r, c)))).toBe(true);
});
