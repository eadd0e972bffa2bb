// The ways to split a row of a grid into its cells.
import { DELIMITERS, splitPlainRow } from "../../input/table.js";
import { unguarded } from "../../input/text.js";
import { CLASSIC_DIGITS } from "../problem/puzzle.js";
import { isBlankMark, isCandidates } from "./cells.js";
import type { Notation } from "./notation.js";

const FRAMES = /[|!¦:\u2500-\u257f]/g;
const CELL = /^(?:-1|\d\d?|[.*_·?-]{1,2}|\+|\p{L}|)$/u;
const BARS = /[|│┃║]/;
/** A box's three cells, each of which may be a space. */
const BOX_LAYOUTS = [
  /^(.)(.)(.)$/,
  /^(.) (.) (.)$/,
  /^(.) (.) (.) $/,
  /^ (.) (.) (.) $/,
  /^ (.) {2}(.) {2}(.) $/,
  /^ (.) {3}(.) {3}(.) $/,
];
export const SHORTEST_ROW = 3;

/** Takes the rows of a program's nested lists out of their brackets. */
export function withoutBrackets(text: string): string {
  if (!/[[\]{}]|\(.{1,6},/.test(text)) return text;
  return text
    .replace(/^(?:[^=]{0,80}=)?(?:[^[{=]{0,80}\((?=\s*[[{]))?(?=\s*[[{(])/, "")
    .replace(/[\]})][\s\]}),;]{0,20}$/, "")
    .replace(/[[\]{}()']/g, " ");
}

export function hasOuterBars(text: string): boolean {
  // Two bars are the inner ones, beside boxes that are empty.
  return BARS.test(text.trim().charAt(0)) && BARS.test(text.trim().slice(-1)) && text.split(BARS).length > SHORTEST_ROW;
}

/** With only inner bars, the middle box gives the width. The first may be indented or lack its margin, and the last be trimmed. */
function partsBetweenBars(text: string): string[] {
  if (hasOuterBars(text))
    return text
      .trim()
      .split(/[|:│┃║]/)
      .slice(1, -1);
  const [first = "", middle = "", last, ...others] = text.split(BARS);
  if (last === undefined || others.length > 0 || first.trimStart().length > middle.length) return [];
  return [` ${first}`.slice(-middle.length), middle, last.trimEnd().padEnd(middle.length)];
}

/** How many cells stand between the bars of a row, if those divide it evenly into boxes. */
export function drawnBoxWidth(text: string, width: number): number | undefined {
  // Where thin bars divide the cells, thick ones divide the boxes.
  const bars = /[┃║].*│.*[┃║]/.test(text) ? text.replaceAll("│", " ") : text;
  const boxes = bars.split(/[|!¦│┃║]/).filter((box) => box.trim() !== "");
  const isEven = boxes.every((box) =>
    [box.trim().split(/\s+/).length, box.trim().length].includes(width / boxes.length),
  );
  return isEven && boxes.length > 1 && boxes.length < width ? width / boxes.length : undefined;
}

/** The cells of boxes that are all as wide, and in which a cell stands every two, three or four characters. */
function pitchedCells(boxes: readonly string[], sizes: readonly number[]): string[] | undefined {
  const width = boxes[0]?.length ?? 0;
  if (boxes.length < 2 || width < 5 || boxes.some((box) => box.length !== width)) return undefined;
  for (const [pitch, count] of [
    [2, (width - 1) / 2],
    [3, (width - 1) / 3],
    [3, width / 3],
    [4, (width + 1) / 4],
  ] as const) {
    // No box is over twice as wide as it is high.
    if (
      !Number.isInteger(count) ||
      count < 2 ||
      count > 2 * boxes.length ||
      boxes.length > 2 * count ||
      !sizes.includes(count * boxes.length)
    )
      continue;
    const fields = boxes.flatMap((box) =>
      Array.from({ length: count }, (_, cell) => box.slice(cell * pitch, (cell + 1) * pitch)),
    );
    const cells = fields.map((field) => field.trim());
    const isAligned =
      fields.every((field) => /^ (?:.|.. ?| . )$/.test(field.padEnd(pitch))) &&
      cells.join("") === boxes.join("").replaceAll(" ", "");
    if (isAligned) return cells;
  }
  return undefined;
}

/** The cells of a framed row whose blanks are spaces, so that only their places show them. */
export function placedCells(text: string, { sizes }: Notation): string[] | undefined {
  const parts = partsBetweenBars(text);
  const boxes = parts.length === SHORTEST_ROW ? parts : [];
  const layout = BOX_LAYOUTS.find((pattern) => boxes.every((box) => pattern.test(box)));
  const inBoxes =
    layout && boxes[0] ? boxes.flatMap((box) => layout.exec(box)?.slice(1) ?? []) : pitchedCells(parts, sizes);
  const cells = (inBoxes ?? parts).map((cell) => cell.trim());
  // Four wide parts are the boxes of a larger grid.
  const areCells = inBoxes !== undefined || parts.length !== 4 || parts.every((part) => part.length <= 5);
  const hasSpaces = cells.includes("") && !cells.some((cell) => cell !== "" && isBlankMark(cell));
  return areCells && hasSpaces && sizes.includes(cells.length) && cells.every((cell) => CELL.test(cell))
    ? cells
    : undefined;
}

export function delimitedCells(text: string, notation: Notation): string[] | undefined {
  const delimiter = DELIMITERS.find((candidate) => text.split(candidate).length > SHORTEST_ROW);
  if (delimiter === undefined) return undefined;
  const fields = splitPlainRow(text, delimiter).map((field) =>
    (field === "=" ? field : unguarded(field)).replace(/^(\d\d?)\.0$/, "$1"),
  );
  const [filled, strays] = [fields.filter((field) => field !== ""), fields.filter((field) => !CELL.test(field))];
  // One stray among cells is a damaged row. One by itself is a title.
  if (strays.length > (filled.length > 1 && notation.sizes.includes(fields.length) ? 1 : 0)) return undefined;
  if (fields.length === CLASSIC_DIGITS.length && notation.sizes.includes(fields.length)) return fields;
  // Where blanks are written out, an empty field is only an indent or a margin. A first 0 may number the row.
  const hasWrittenBlanks = fields
    .slice(Number(filled.length < CLASSIC_DIGITS.length))
    .some((it) => it !== "" && isBlankMark(it));
  return hasWrittenBlanks && notation.sizes.includes(filled.length) ? filled : fields;
}

function wordsOf(text: string): string[] {
  return text
    .replace(FRAMES, " ")
    .replace(/[,;]\s*$/, "")
    .replaceAll('"', " ")
    .trim()
    .split(/\s+/);
}

/** A `+` is part of a frame, unless it makes up a row that has no other blanks. Where it may be either, the grid's size decides. */
export function hasPlusForBlanks(text: string, { sizes }: Notation, gridSize: number | undefined): boolean {
  if (!text.includes("+") || /[.*_?=~\u2500-\u2501-]|\b0\b/.test(text)) return false;
  const words = wordsOf(text.replace(/[,;]/g, " "));
  const width = [words.length, words.join("").length].find((count) => sizes.includes(count));
  if (width === undefined) return false;
  if (width === gridSize) return true;
  const barred = text.replaceAll("+", "|");
  const framedWidth = spacedCells(barred).length;
  return !sizes.includes(framedWidth) || drawnBoxWidth(barred, framedWidth) === undefined;
}

export function spacedCells(text: string): string[] {
  const words = wordsOf(text);
  // "12 34 56" is a row of six cells in its boxes.
  const isInPairs = words.length <= 6 && words.every((word) => word.length === 2 && word !== "-1");
  const isCellByCell = words.length > SHORTEST_ROW && !isInPairs && words.every((word) => CELL.test(word));
  return isCellByCell ? words : words.join("").split("");
}

/** The nine cells of a row in which some cell has several candidates. Nine groups of nine are a whole puzzle instead. */
export function candidateCells(text: string, { from }: Notation): string[] | undefined {
  // Forums mark the cells of a pattern, and some programs the clues.
  const cells = wordsOf(text.replace(/[,;]/g, " ")).map((cell) => cell.replace(/^[*#<]?(\d+)[*#@>^]{0,2}$/, "$1"));
  if (cells.length !== CLASSIC_DIGITS.length) return undefined;
  if (from === "candidates") return cells.some((cell) => /\d/.test(cell)) ? cells : undefined;
  const isInGroups =
    cells.every(({ length }) => length === CLASSIC_DIGITS.length) && cells.some((cell) => cell !== CLASSIC_DIGITS);
  const sets = cells.filter(isCandidates);
  // A few strays among them make a damaged row, which can then name them.
  const isRow = sets.filter((cell) => cell.length > 1).length > (sets.length === cells.length ? 0 : 2);
  const maxStrays = BARS.test(text) ? 3 : 1;
  return isRow && !isInGroups && sets.length >= cells.length - maxStrays ? cells : undefined;
}
