// Files as people save them. Each gives the solutions or statuses that follow it.
import { EMPTY, lines, P, patternGrid, rows, S, TYPO, withCell, Z } from "./samples.js";

const swapBands = (grid) => grid.slice(27, 54) + grid.slice(0, 27) + grid.slice(54);
const [Q, T] = [swapBands(P), swapBands(S)];
const withoutRow = (row) => S.slice(0, 9 * row) + ".".repeat(9) + S.slice(9 * row + 9);

const fields = (puzzle, delimiter = ",") => rows(puzzle).map((row) => [...row].join(delimiter).replaceAll(".", ""));
const numbers = (puzzle, blank = 0) => [...puzzle].map((cell) => (cell === "." ? blank : Number(cell)));
const nested = (puzzle, blank = 0) => rows(puzzle).map((row) => numbers(row, blank));
const dashed = (puzzle) => puzzle.replaceAll(".", "-");
const banded = (texts, rule) => [texts.slice(0, 3), rule, texts.slice(3, 6), rule, texts.slice(6)].flat();
const boxed = (puzzle, bar) =>
  rows(puzzle).map((row) =>
    rows(row, 3)
      .map((box) => [...box].join(" "))
      .join(` ${bar} `),
  );
const framed = (puzzle, bar, rule) => [
  rule,
  ...banded(
    boxed(puzzle, bar).map((row) => `${bar} ${row} ${bar}`),
    rule,
  ),
  rule,
];

/** A puzzle in these symbols, and its solution. */
function large(height, width, symbols, blank = ".") {
  const grid = patternGrid(height, width, symbols);
  return [grid.map((symbol, cell) => (cell % 7 ? symbol : blank)), grid];
}
const oneLine = (...shape) => large(...shape).map((cells) => cells.join(""));
const asLine = (...shape) => [oneLine(...shape)[0], oneLine(...shape)[1]];
const asRows = (...shape) => [lines(rows(oneLine(...shape)[0])), oneLine(...shape)[1]];
function barredByPlus(height, width, symbols, blank, write = (row) => row) {
  const [puzzle, grid] = oneLine(height, width, symbols, blank);
  const texts = rows(puzzle).with(1, rows(grid)[1]);
  return [lines(texts.map((row) => write(rows(row, width).join("+")))), grid];
}
const PLUS_ROW = `+${S.slice(1, 4)}+${S.slice(5, 8)}+`;
function asNumbers(side, blank, delimiter) {
  const size = side * side;
  const [puzzle, grid] = large(
    side,
    side,
    Array.from({ length: size }, (_, value) => value + 1),
    blank,
  );
  const texts = Array.from({ length: size }, (_, row) => puzzle.slice(row * size, (row + 1) * size).join(delimiter));
  return [lines(texts), grid.join(" ")];
}
const HEX = oneLine(4, 4, "123456789ABCDEFG");
const [SMALL, SMALL_SOLVED] = [".2343.1221.3432.", "1234341221434321"];
const GAP = ",,,,,,,,";

export const FORMS = {
  "every blank mark": [lines([..."0-*_xX"].map((blank) => P.replaceAll(".", blank))), S, S, S, S, S, S],
  "trailing fields": [
    lines(`${P} 2.5`, `${Q} ED=11.9/1.2/1.2`, `${P}:1:${S}`, `${Q}#easy`, `${P}\t# 1, 2`),
    S,
    T,
    S,
    T,
    S,
  ],
  "leading fields": [lines(`000018123456 ${Z}  3.4`, `1001200340010002 ${Q}`, `[3] ${P}`, `é|${Q}|`), S, T, S, T],
  "comments, blank lines and a count": [lines("2", `# ${Q}`, P, "", `  // ${P}`, "\u00a0", `\t${Q}  `), S, T],
  "a rule above the puzzles": [lines("-".repeat(64), P), S],
  "groups on a line": [lines(rows(P).join(" "), `7 ${rows(Q).join("/")} 3.4`, rows(P, 3).join("|")), S, T, S],
  "a field for each cell": [lines(numbers(P).join(), [...Q].join(" "), numbers(P, "").join(";")), S, T, S],
  "a header that numbers the cells": [lines([...Array(81).keys()].join(), numbers(P).join()), S],
  "a field for each cell, beside others": [
    lines(`1,${numbers(P)}`, `10,${numbers(Q)},2.5`, `easy ${numbers(P).join(" ")}`),
    "invalid",
    T,
    S,
  ],
  "a first line that lost a value": [lines(numbers(P).slice(1).join(), numbers(Q).join()), "invalid", T],
  "a list on a line": [
    lines(`board = ${JSON.stringify(rows(P).map((row) => [...row]))}`, `7 [${numbers(Q, "None")}]`),
    S,
    T,
  ],
  "floats on a line": [
    lines(
      numbers(P)
        .map((value) => value.toFixed(1))
        .join(),
    ),
    S,
  ],
  "puzzles in markup and links": [lines(`<li>${P}</li>`, `\`${Q}\``, `play?grid=${Z}&level=2`), S, T, S],
  "a word processor's dots": [lines(P.replaceAll("...", "…"), `\u200b${Q}`), S, T],
  "files joined with their marks": [`${P}\r\n\uFEFF${Q}\r\n\x1a`, S, T],
  "returns alone": [`${P}\r${Q}\r`, S, T],
  "a line that is no puzzle": [
    lines(P, "oops", withCell(P, 3, "O"), `${P}1`, Q),
    S,
    "invalid",
    "invalid",
    "invalid",
    T,
  ],
  "a damaged first line": [lines("My puzzles", P.slice(1), Q), "invalid", T],
  "a damaged puzzle beside its solution": [
    lines(`${P} ${S}`, `${P.slice(1)} ${S}`, `7.00109E+77 ${S}`),
    S,
    "invalid",
    "invalid",
  ],
  "full grids": [lines(S, `${T} done`), S, T],
  "the empty grid first": [lines(dashed(EMPTY), P), "multiple", S],

  "a table without a header": [lines(`${S},${Z}`, `${S},${TYPO}`), S, "none"],
  "a header in any case": [lines("ID;Solution;QUIZZES", `1;${S};${TYPO}`), "none"],
  "a header that decides": [lines("draft\tPuzzle", `${Q}\t${P}`), S],
  "a commented header": [lines("#,draft,puzzle", `1,${Q},${P}`), S],
  "a column that only numbers the puzzles": [lines("Puzzle,Clues", `1,${P}`), S],
  "a title above a table": [lines("Puzzles,,", ",,", "sep=,", "name,start,note", `a,${P},b`, ",,", `c,${Q},`), S, T],
  "quotes everywhere": [lines('"","puzzle"', `"1","${Z}"`, `"2","${Q}"`), S, T],
  "quotes around delimiters": [lines("name,puzzle", `a,${P}`, `"b, ${P}, ""c""",${Q}`, `d,${P}`), S, T, S],
  "quotes around lines": [lines("note,puzzle", `"one\n\n# two\n${P}",${Q}`, `x,"${rows(P).join("\n")}"`), T, S],
  "a puzzle in a note": [lines("puzzle,note", `${P},"was\n${Q} once"`, `${Q},`), S, T],
  "stray quotes": [lines("puzzle,note", `${P},"open`, `${Q},5" wide`, `${P},"`, `${Q},"`), S, T, S, T],
  "spreadsheet guards": [lines("id,puzzle", `1,="${Z}"`, `2,'${Z}`, `3,"=""${Z}"""`), S, S, S],
  "spaces after delimiters": [lines("id, puzzle, level", `1, ${P}, 2`, `"a, b", "${Q}", 3`), S, T],
  "decimal commas": [lines("level;puzzle", `2,5;${P}`, "3,5;7,00109E+77"), S, "invalid"],
  "a stray delimiter": [lines("name,solution,puzzle", `a,${S},${P}`, `b,c,${S},${TYPO}`), S, "none"],
  "a table that turns into lines": [lines(`1,${P}`, Q, `2 ${P} hard`), S, T, S],
  "empty and damaged fields": [
    lines("puzzle,solution", `,${S}`, `${Z.slice(3)},${S}`, `${Z},${S}`),
    "invalid",
    "invalid",
    S,
  ],
  "a damaged first row and no header": [lines(`${Z.slice(3)},${S}`, `${Z},${S}`), "invalid", S],
  "lists in a column": [lines("id,puzzle", `1,"${JSON.stringify(nested(P))}"`, `2,"[${numbers(Q).join(", ")}]"`), S, T],
  "a Markdown table": [lines("| id | puzzle |", "|---|---|", `| 1 | ${P} |`), S],

  "titled grids": [lines("Grid 01", rows(Z), "Grid 02", rows(Q), "The end, 2024"), S, T],
  "grids with nothing between": [lines(rows(P), rows(Q)), S, T],
  "numbers for titles": [lines("1", rows(P), "2024", rows(Q), "", "2024-01-15", rows(P)), S, T, S],
  "long numbers for titles": [lines("20240101", rows(Z), "20240102", rows(Q)), S, T],
  "a SadMan file": [lines("#Aauthor", "[Puzzle]", rows(P)), S],
  "an ASCII frame": [lines(framed(P, "|", "+-------+-------+-------+"), framed(Q, "|", "*-----------*")), S, T],
  "a frame with dots": [lines(framed(P, "|", ".-------.-------.-------.")), S],
  "a box-drawing frame": [lines(framed(P, "║", "╟───────┼───────┼───────╢")), S],
  "blank lines between bands": [lines(banded(boxed(P, " "), ""), "", banded(rows(Q), "")), S, T],
  "one blank line in a grid": [lines(rows(P).toSpliced(6, 0, ""), "", rows(Q).toSpliced(3, 0, "")), S, T],
  "rules of nine dashes": [lines(banded(rows(P), "-".repeat(9)), "-".repeat(9), rows(Q)), S, T],
  "dashes for rules and for blanks": [lines(banded(rows(dashed(P)), "-".repeat(9))), S],
  "a row of nine dashes": [lines([0, 3, 4, 8].flatMap((row) => [...rows(dashed(withoutRow(row))), ""])), S, S, S, S],
  "numbered columns": [lines("1 2 3 4 5 6 7 8 9", boxed(P, "|")), S],
  "labelled rows": [
    lines(
      "    1 2 3   4 5 6   7 8 9",
      boxed(P, "|").map((row, at) => `${"ABCDEFGHJ"[at]} | ${row} |`),
      "",
      boxed(Q, "|").map((row, at) => `${at + 1} | ${row}`),
      "",
      rows(P).map((row, at) => `Row ${at + 1}: ${row}`),
    ),
    S,
    T,
    S,
  ],
  "a data frame's index": [
    lines(
      ",0,1,2,3,4,5,6,7,8",
      nested(P).map((row, at) => `${at},${row}`),
      "",
      fields(Q).map((row, at) => `${at},${row}`),
    ),
    S,
    T,
  ],
  "rows numbered without a frame": [
    lines(
      "  1 2 3 4 5 6 7 8 9",
      boxed(P, "").map((row, at) => `${at + 1} ${row}`),
      "",
      nested(Q).map((row, at) => `[${at + 1},] ${row.join(" ")}`),
    ),
    S,
    T,
  ],
  "a spreadsheet's labelled rows": [lines(fields(P).map((row, at) => `${"ABCDEFGHI"[at]},${row}`)), S],
  "a first column that may number the rows": [lines(rows(EMPTY).map((_, at) => `${at + 1},,,,,,,,,`)), "invalid"],
  "a spare value in a row": [
    lines(
      nested(P)
        .with(4, Array(10).fill(0))
        .map((row) => row.join(" ")),
      "",
      rows(Q),
    ),
    "invalid",
    T,
  ],
  "spaces for blanks, in a frame": [
    lines(
      [P, withoutRow(0), withoutRow(8)].map((grid) => [
        ...framed(grid.replaceAll(".", " "), "│", "+-------+-------+-------+"),
        "",
      ]),
    ),
    S,
    S,
    S,
  ],
  "a frame around every cell": [
    lines(rows(P).map((row) => [`| ${[...row.replaceAll(".", " ")].join(" | ")} |`, `${"+---".repeat(9)}+`])),
    S,
  ],
  "a frame with empty lines": [lines(boxed(P, "|").map((row) => ["|       |       |       |", `| ${row} |`])), S],
  "double spacing": [
    lines(
      "First",
      "",
      rows(P).map((row) => [row, ""]),
      fields(Q).map((row) => `${row}\r\r`),
      rows(P),
    ),
    S,
    T,
    S,
  ],
  "double spacing with a row lost": [
    lines(
      rows(P)
        .slice(1)
        .map((row) => [row, ""]),
      rows(Q),
    ),
    ...Array(8).fill("invalid"),
    T,
  ],
  "a grid in a mail, and one with comments": [
    lines(
      rows(P).map((row) => `> ${row}`),
      "",
      rows(Q).map((row, at) => `${row}  # row ${at}`),
    ),
    S,
    T,
  ],
  "a first row that counts": [
    lines(rows(patternGrid(3, 3, "123456789").join(""))),
    patternGrid(3, 3, "123456789").join(""),
  ],
  "a short grid": [lines(rows(P).slice(1), "", rows(Q), "Next", rows(P).slice(2)), "invalid", T, "invalid"],
  "a grid that ends after a band": [
    lines(rows(P).slice(3), "", rows(Q), "", rows(P).slice(6), "", rows(Q)),
    "invalid",
    T,
    "invalid",
    T,
  ],
  "a short row": [lines(rows(P).with(4, "....8.75"), rows(Q).with(0, ".9..1..6"), rows(P)), "invalid", "invalid", S],
  "a letter in a row": [lines(rows(withCell(Z, 40, "O")), "", rows(Q)), "invalid", T],
  "a # in a row": [lines(boxed(withCell(P, 39, "#"), "|"), boxed(Q, "|")), "invalid", T],
  "a line among grids": [lines(rows(P), "", Q, "", rows(P)), S, T, S],
  "grids of two sizes": [lines(rows(P), "", rows(SMALL), "", rows(Q)), S, SMALL_SOLVED, T],
  "grids of fields": [lines(fields(P), "", fields(Q, ";"), "", fields(P, "\t")), S, T, S],
  "a spreadsheet's empty rows": [lines(`Grid 1${GAP}`, GAP, fields(P), GAP, fields(Q), GAP), S, T],
  "a spreadsheet's grids with an empty row": [lines(fields(withoutRow(0)), "", fields(withoutRow(8))), S, S],
  "an empty row that may be either": [lines(fields(withoutRow(0)), GAP), "invalid"],
  "an empty field among zeros": [
    lines(nested(P).map(String).with(0, ",0,0,7,0,0,1,0,9").with(1, "0,2,,0,4,0,0,0,0")),
    S,
  ],
  "a spreadsheet's error in a cell": [lines(fields(P).with(1, ",2,,,#N/A,,,,"), fields(Q)), "invalid", T],
  "a spreadsheet's margins": [
    lines(
      fields(P).map((row) => `,${row}`),
      "",
      fields(Q).map((row) => `${row},`),
    ),
    S,
    T,
  ],
  "a program's lists": [
    `board = [${nested(P)
      .map((row) => `[${row.join(", ")}]`)
      .join(",\n  ")}]\n`,
    S,
  ],
  "NumPy's lists": [
    `[${nested(P)
      .map((row) => `[${row.join(" ")}]`)
      .join("\n ")}]\n`,
    S,
  ],
  floats: [
    lines([".", ".0", ".000e+00"].map((ending) => [...nested(P).map((row) => row.join(`${ending} `) + ending), ""])),
    S,
    S,
    S,
  ],
  "missing values": [
    lines(
      nested(P, "NA").map(String),
      "",
      nested(Q, "None").map((row) => `(${row.join(", ")}),`),
    ),
    S,
    T,
  ],
  "a missing value among zeros": [lines(nested(P).map(String).with(1, "0,NaN,0,0,4,0,0,0,0")), "invalid"],
  "arrays in C and MATLAB": [
    `int grid[9][9] = {{${nested(P).join("},\n{")}}};\nA = [${nested(Q)
      .map((row) => row.join(" "))
      .join(";\n")}];\n`,
    S,
    T,
  ],
  "a list for each row": [lines(nested(P).map((row) => JSON.stringify(row))), S],

  "a JSON string": [JSON.stringify(P), S],
  "JSON values": [JSON.stringify(numbers(P, null)), S],
  "JSON rows": [JSON.stringify(nested(P, -1), null, 2), S],
  "JSON rows as strings": [JSON.stringify(rows(P)), S],
  "a JSON list": [
    JSON.stringify([P, nested(Q, ""), [...P], { id: 1, puzzle: Q }, 7, null, "x"], null, 1),
    S,
    T,
    S,
    T,
    "invalid",
    "invalid",
    "invalid",
  ],
  "nine puzzles in a JSON list": [JSON.stringify(Array(9).fill(numbers(P))), ...Array(9).fill(S)],
  "a list of damaged puzzles": [JSON.stringify([P.slice(1), Q.slice(1)]), "invalid", "invalid"],
  "a list in an object": [
    JSON.stringify({ name: "a]", puzzles: [{ solution: S, Puzzle: TYPO }, { board: nested(Q) }] }, null, 2),
    "none",
    T,
  ],
  "JSON under keys of its own": [
    lines(
      [
        { mission: P, answer: S },
        { reply: { items: [{ value: nested(Q), solution: nested(T) }] } },
        { easy: [P], hard: [Q] },
        { puzzle: { 0: P, 1: Q } },
        { puzzle: 7, grid: P },
      ].map((value) => JSON.stringify(value)),
    ),
    S,
    T,
    S,
    T,
    S,
    T,
    S,
  ],
  "JSON with two puzzles to choose from": [JSON.stringify({ draft: P, final: Q }), "invalid"],
  "JSON with Python's values": [
    lines(JSON.stringify(nested(P, null)).replaceAll("null", "None"), `[${numbers(Q).join(".0, ")}.0]`),
    S,
    T,
  ],
  "JSON Lines with a broken line": [
    lines(`{"puzzle":"${P}"}`, '{"puzzle":"..', "", `{"solution":"${S}"}`, JSON.stringify(nested(Q))),
    S,
    "invalid",
    "invalid",
    T,
  ],
  "JSON under a comment, in a fence": [
    lines("// saved", "```json", JSON.stringify([P, nested(Q)], null, 1), "```"),
    S,
    T,
  ],
  "JSON that is cut short": [`[\n"${P}",\n"${Q}",`, S, T, "invalid"],
  "JSON with last commas": [
    `[\n${nested(P)
      .map((row) => `[${row}],\n`)
      .join("")}]`,
    S,
  ],
  "4×4 puzzles in JSON": [JSON.stringify(Array(16).fill(SMALL)), ...Array(16).fill(SMALL_SOLVED)],
  "a 16×16 grid in JSON": [JSON.stringify(rows(HEX[0])), HEX[1]],
  OpenSudoku: [
    `<?xml version="1.0"?>\n<opensudoku><name>A & B</name><!-- <game data="${Q}"/> -->\n<game id="1" data='${Z}'/><game/></opensudoku>`,
    S,
    "invalid",
  ],
  "an OpenSudoku backup, with a wrong entry": [
    `<opensudoku version="2"><folder><game data="version: 1&#10;${numbers(P)
      .map((value) => (value ? `${value}|-|0|` : "7|1,2,|1|"))
      .join("")}"/></folder></opensudoku>`,
    S,
  ],

  "4×4 lines": [lines(Array(16).fill(SMALL)), ...Array(16).fill(SMALL_SOLVED)],
  "a 4×4 grid": [lines(".2|34", "3.|12", "--+--", "21|.3", "43|2."), SMALL_SOLVED],
  "6×6 on a line": asLine(2, 3, "123456"),
  "8×8 in rows": asRows(2, 4, "12345678", "0"),
  "8×8 with + as its inner bar": barredByPlus(2, 4, "12345678", "0"),
  "8×8 with + as its inner bar, and a full row": barredByPlus(2, 4, "12345678", ".", (row) => [...row].join(" ")),
  "6×6 with + as every bar": barredByPlus(2, 3, "123456", "0", (row) => `+${row}+`),
  "+ for blanks": [lines(rows(P.replaceAll(".", "+"))), S],
  "+ for blanks that stand where bars could": [
    lines(
      rows(S)
        .with(0, PLUS_ROW)
        .with(5, withCell(rows(S)[5], 4, "+")),
    ),
    S,
  ],
  "12×12 in rows": asRows(3, 4, "123456789ABC"),
  "16×16 from 1": asLine(4, 4, "123456789ABCDEFG", "0"),
  "16×16 from 0": asRows(4, 4, "0123456789abcdef"),
  "16×16 in letters": asRows(4, 4, "ABCDEFGHIJKLMNOP"),
  "16×16 whose first row could be 4×4": [lines(rows(HEX[1]).with(0, "1234............")), HEX[1]],
  "16×16 with neither 0 nor G": [HEX[0].replaceAll("G", "."), "invalid"],
  "16×16 in numbers": asNumbers(4, 0, " "),
  "25×25 in numbers": asNumbers(5, -1, "\t"),
  "25×25 in letters": asLine(5, 5, "ABCDEFGHIJKLMNOPQRSTUVWXY"),
};
