import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { solveSudoku } from "../../src/index.js";
import { Random } from "../../src/random.js";
import { mutate } from "../fuzz/mutate.js";
import { FORMS } from "./forms.js";
import { lines, P, patternGrid, rows, S, solveAll, TYPO, withCell, Z } from "./samples.js";

const shown = (results) => results.map(({ status, solution }) => (status === "unique" ? solution : status));
const inPieces = (bytes, length) =>
  Array.from({ length: Math.ceil(bytes.length / length) }, (_, at) => bytes.subarray(at * length, (at + 1) * length));
const reasonFor = async (text) => (await solveAll(text)).find(({ reason }) => reason).reason;

test.each(Object.entries(FORMS))("reads %s", async (_name, [text, ...expected]) => {
  const results = await solveAll(text);
  expect(shown(results)).toEqual(expected);
  expect(await solveAll(inPieces(Buffer.from(text), 23))).toEqual(results);
  const fromWindows = Buffer.from(`\uFEFF${text.replace(/\r?\n/g, "\r\n")}`, "utf16le");
  expect(await solveAll(gzipSync(fromWindows))).toEqual(results);
});

test.each([
  [lines("# title", "", P, "", "oops", P), [3, 5, 6]],
  [lines("note,puzzle", `"a\nb",${P}`, `c,${P}`), [2, 4]],
  [lines("Grid 01", rows(P), "Grid 02", rows(P)), [2, 12]],
  [`\n[\n"${P}",\n\n{"id": 1,\n"puzzle": "${P}"}]`, [3, 6]],
  [`<opensudoku>\n\n<game data="${Z}"/></opensudoku>`, [3]],
])("gives the line of each record: %#", async (text, expected) => {
  expect((await solveAll(text)).map(({ line }) => line)).toEqual(expected);
});

test("numbers lines rightly across many blocks and every line end", async () => {
  const text = Array.from({ length: 6000 }, (_, at) => P + ["\n", "\r\n", "\r"][at % 3]).join("");
  const results = await solveAll(text);
  expect(results.map(({ line }) => line)).toEqual(Array.from({ length: 6000 }, (_, at) => at + 1));
});

describe("damage is named", () => {
  test.each([
    [Z.slice(3), /78 characters.*leading zeros/],
    [`${P}.`, /82 characters, but a 9×9 puzzle has 81$/],
    ["7.00109E+77", /spreadsheet turned the puzzle into the number 7.00109E\+77/],
    [withCell(P, 3, "O"), /r1c4 holds "O"/],
    [lines(rows(P).slice(1)), /8 of its 9 rows/],
    [lines(rows(P).with(4, "....8.75")), /line 5 has 8 cells/],
  ])("%s", async (text, reason) => {
    expect(await reasonFor(text)).toMatch(reason);
  });

  test.each([
    [lines(Z, Z.slice(0, 18).padEnd(81, "0")), /line 2: .*rounded/],
    [lines(Z, "1".padEnd(63, "0") + 2), /line 2: read as 8×8.*leading zeros/],
    [lines(`${S} ${P}`, `${".".repeat(81)} ${S}`), /line 1: the first grid on the line/],
  ])("in a warning, where the puzzle can still be read", async (text, warning) => {
    const warnings = [];
    expect(shown(await solveAll(text, { onWarning: (message) => warnings.push(message) }))).toEqual([S, "multiple"]);
    expect(warnings).toEqual([expect.stringMatching(warning)]);
  });
});

test.each([
  ["", {}, /no puzzle/],
  ["hello\n", {}, /no puzzle: on line 1, "hello" has 5 characters/],
  ["<opensudoku></opensudoku>", {}, /no puzzle/],
  [`<opensudoku><game data="${Z}"/>`, {}, /cut short/],
  [lines("id,start", `1,${P}`), { column: "puzzle" }, /"puzzle" names no column: the columns are "id", "start"/],
  [lines(P, "x".repeat(2 ** 20 + 1)), {}, /line 2 is longer than the limit of 1 MiB/],
  [P, { box: { height: 6, width: 6 } }, /4 to 25 cells/],
  [P, { symbols: "AAB" }, /different letters or digits/],
])("refuses what it can't read: %#", async (text, options, message) => {
  await expect(solveAll(text, options)).rejects.toThrow(message);
});

test("a column is chosen by name, by number, or as a key", async () => {
  const table = lines("puzzle,Draft", `${P},${TYPO}`);
  for (const column of ["draft", 2, "2"]) expect(shown(await solveAll(table, { column }))).toEqual(["none"]);
  expect(shown(await solveAll(JSON.stringify({ puzzle: P, draft: TYPO }), { column: "draft" }))).toEqual(["none"]);
  const wrapped = JSON.stringify({ data: [{ puzzle: P, draft: TYPO }, { puzzle: P }] });
  expect(shown(await solveAll(wrapped, { column: "draft" }))).toEqual(["none", "invalid"]);
});

test("symbols and boxes can be given", () => {
  const spell = (grid, symbols) => grid.replace(/\d/g, (digit) => symbols[digit - 1]);
  for (const symbols of ["WORDPLAYX", "012345678"]) {
    expect(solveSudoku(spell(P, symbols), { symbols }).solution).toBe(spell(S, symbols));
    expect(solveSudoku(lines(rows(spell(P, symbols))), { symbols }).solution).toBe(spell(S, symbols));
  }
  const hex = patternGrid(4, 4, "0123456789ABCDEF").join("");
  expect(solveSudoku(hex.replaceAll("0", "."), { symbols: "0-9A-F" }).solution).toBe(hex);
  const tall = patternGrid(3, 2, "123456").join("");
  expect([solveSudoku(tall).status, solveSudoku(tall, { box: { height: 3, width: 2 } }).status]).toEqual([
    "none",
    "unique",
  ]);
});

test.each([`${P}`, `7 ${P} 2.5`, `${Z}:1:${S}`, `${Z},${S}`, `"a";"${P}";${S}`, `${S}\t${P}`])(
  "the kernel reads mutations of %s as the readers do",
  async (line) => {
    const random = new Random(2);
    const text = lines(
      line,
      Array.from({ length: 500 }, () => String(mutate(line, random))),
    );
    // Exact cover never uses the kernel's scan. It may find another of several solutions.
    const readBy = async (engine) =>
      (await solveAll(text, { engine })).map((result) => (result.status === "multiple" ? result.line : result));
    expect(await readBy("auto")).toEqual(await readBy("cover"));
  },
);
