import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { generateSudoku, solveSudoku } from "../../src/index.js";
import { runCommand, scratchFolder, startCommand } from "../support/command.js";
import { CLASH, EMPTY, lines, P, rows, S, TWO, TYPO, withCell, Z } from "./samples.js";

describe("sudoku solve", () => {
  test("prints a line for each record, and says where the bad ones are", async () => {
    const many = Array(20).fill(P);
    const { code, stdout, stderr } = await runCommand("sudoku solve", {
      stdin: lines(many, TWO, CLASH, "", "oops", many),
    });
    const solved = many.map(() => S);
    expect(stdout).toBe(lines(solved, `multiple ${solveSudoku(TWO).solution}`, "none", "invalid", solved));
    expect(stderr).toMatch(
      /^bitprune: standard input: line 22: .*r1c1 and r1c9.*\nbitprune: standard input: line 24: "oops".*\n$/,
    );
    expect(code).toBe(2);
  });

  test.each([
    [`${TWO} --first`, 0, /^\d{81}\n$/],
    [`${P} ${TYPO}`, 1, /^\d{81}\nnone\n$/],
    [
      `${EMPTY} ${TYPO} --max-guesses 20 --json`,
      3,
      /^\{"line":1,"status":"unknown","reason":".*\n\{"line":2,"status":"none"\}\n$/,
    ],
    [P.slice(1), 2, /^invalid\n$/],
    ["nowhere.txt", 2, /^$/],
  ])("%s exits with %i", async (args, code, stdout) => {
    expect(await runCommand(`sudoku solve ${args}`)).toMatchObject({ code, stdout: expect.stringMatching(stdout) });
  });

  test("an argument that is neither a file nor a puzzle is refused as both", async () => {
    expect(await runCommand("sudoku solve 0020320001oo4300")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no such file, and it is no puzzle: cell 11 .* is "o"/),
    });
  });

  test("a file with no puzzle costs no other", async () => {
    const cwd = scratchFolder({ "a.txt": P, "b.txt": "", "c.sdk": lines(rows(P)) });
    expect(await runCommand("sudoku solve a.txt b.txt c.sdk", { cwd })).toMatchObject({
      code: 2,
      stdout: lines(S, S),
      stderr: "bitprune: b.txt: found no puzzle\n",
    });
  });

  test("answers a line while the next is being typed", async () => {
    const { child, until, ended } = startCommand("sudoku solve");
    child.stdin.write(lines(P));
    await until(/^\d{81}\n$/);
    child.stdin.end(lines(TYPO));
    expect((await ended).stdout).toBe(lines(S, "none"));
  });

  test("keeps a table's columns in CSV, and its text stays text", async () => {
    const stdin = lines("name;puzzle;solution", `=1+1;${Z};-2.5`, `"a;""b""";oops`, `@c;${CLASH};;extra`);
    const { stdout } = await runCommand("sudoku solve --format csv", { stdin });
    expect(parse(stdout, { relax_column_count: true })).toEqual([
      ["name", "puzzle", "solution", "status", "bitprune_solution", "reason"],
      ["'=1+1", Z, "-2.5", "unique", S, ""],
      ['a;"b"', "oops", "", "invalid", "", expect.stringMatching(/4 characters/)],
      ["'@c", CLASH, "", "none", "", "r1c1 and r1c9 are both 7, in one row", "extra"],
    ]);
  });

  test("keeps a line's other fields in CSV", async () => {
    const { stdout } = await runCommand("sudoku solve --format csv", { stdin: lines(`no.7 ${P} ED=1.2/3.4`) });
    expect(stdout).toBe(lines("line,label,puzzle,status,solution,reason", `1,no.7 ED=1.2/3.4,${P},unique,${S},`));
  });

  test("draws grids that read back", async () => {
    const { stdout } = await runCommand(`sudoku solve ${P} --format grid`);
    expect(stdout).toContain("│ 4 8 5 │ 7 2 6 │ 1 3 9 │");
    expect(solveSudoku(stdout).solution).toBe(S);
  });

  test("draws a picture in which a title stays text", async () => {
    const { stdout } = await runCommand("sudoku solve --format svg --draw 1", {
      stdin: lines("<b>&", rows(P), "", rows(TYPO)),
    });
    expect(stdout).toContain("&lt;b&gt;&amp;: one solution");
    expect(stdout.match(/font-weight="700">\d</g)).toHaveLength(P.match(/\d/g).length);
    expect(stdout.match(/class="fill-accent">\d</g)).toHaveLength(P.match(/\./g).length);
  });

  test("keeps the headings of small grids apart", async () => {
    const { stdout } = await runCommand("sudoku solve --format svg", {
      stdin: lines("1...........2..1", ".".repeat(16)),
    });
    const lefts = [...stdout.matchAll(/\n<g transform="translate\((\d+) /g)].map(([, left]) => Number(left));
    expect(lefts[1] - lefts[0]).toBeGreaterThan(7.5 * "Line 1: several solutions".length);
  });

  test("keeps text that starts with a wide sign from running as a formula", async () => {
    const { stdout } = await runCommand("sudoku solve --format csv", { stdin: lines("name,puzzle", `＝1+1,${P}`) });
    expect(stdout).toBe(lines("name,puzzle,status,solution,reason", `'＝1+1,${P},unique,${S},`));
  });

  test("names the option that limits a picture", async () => {
    const result = await runCommand("sudoku solve --format svg", { stdin: lines(Array(121).fill(P)) });
    expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("--draw") });
  });
});

describe("sudoku count", () => {
  test("counts up to the limit", async () => {
    const stdin = lines(`....${P.slice(4)}`, TYPO, EMPTY, ".".repeat(16), "oops");
    expect(await runCommand("sudoku count --limit 70000", { stdin })).toMatchObject({
      code: 2,
      stdout: lines("18", "0", "70000+", "288", "invalid"),
    });
  });

  test("keeps the finished records when the time is up", async () => {
    const cwd = scratchFolder({ "in.txt": lines(P, TWO, EMPTY, P) });
    const { code } = await runCommand("sudoku count in.txt --limit 1000000000000 --json --timeout 2s -o out", { cwd });
    expect([code, readFileSync(join(cwd, "out.partial"), "utf8")]).toEqual([
      3,
      lines('{"line":1,"count":"1","capped":false}', '{"line":2,"count":"2","capped":false}'),
    ]);
  });
});

test("sudoku explain marks the trouble, and exits with 0", async () => {
  const { code, stdout } = await runCommand("sudoku explain", { stdin: lines(TWO, TYPO, withCell(P, 0, "7")) });
  expect(stdout).toContain("Line 1. Several solutions, which differ in r1c2, r1c8, r3c2 and r3c8.");
  expect(stdout).toContain("│ 4 .*5 │ 7 2 6 │ 1 .*9 │");
  expect(stdout).toContain("It is solvable without any one of these 13 clues: r1c4, r1c7");
  expect(stdout).toContain("│ 7!. . │ 7!. . │ 1 . 9 │");
  expect(code).toBe(0);
});

test("sudoku generate gives the same puzzles on any number of threads", async () => {
  const [one, three] = await Promise.all(
    [1, 3].map((threads) => runCommand(`sudoku generate 1000 --seed 5 --threads ${threads}`)),
  );
  const puzzles = one.stdout.trimEnd().split("\n");
  expect([new Set(puzzles).size, puzzles[0]]).toEqual([1000, generateSudoku({ seed: 5 }).puzzle]);
  expect(three.stdout).toBe(one.stdout);
});
