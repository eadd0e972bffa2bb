// One line of a file of grids.
import { ALPHABET, CLASSIC_DIGITS } from "../puzzle.js";
import { isBlankMark, plainText, plainValues } from "./cells.js";
import { isBlankOrComment } from "./line.js";
import type { Notation } from "./notation.js";

export interface Row {
  readonly cells: readonly string[];
  /** How many cells it has, not counting a spreadsheet's empty margins, or what may be the row's number. */
  readonly width: number;
  /** It has a character that can't be a cell. */
  readonly hasTypo: boolean;
  /** The one mark that fills it, if it may be a rule or a gap and not a row of blanks. */
  readonly filler?: string;
}

export type GridLine = Row | "blank" | "rule" | "comment" | "title";

const FRAMES = /[|!¦:+\u2500-\u257f]/g;
const RULE = /^[\s|!¦:+*.'`,;=_~\u2500-\u257f-]*$/;
const DRAWN_RULE = /[+=~─━═┄┈╌]/;
const DATE = /^(?:(?:19|20)\d\d([-.])\d\d?\1\d\d?|\d\d?([-.])\d\d?\2(?:19|20)\d\d)$/;
const CELL = /^(?:-1|\d\d?|[.*_·-]{1,2}|\p{L}|)$/u;
/** The commonest kind of row, which needs none of the care below: nine cells in threes, or with a space after each. */
const PLAIN_ROW = /^(?=.*\d)[ |]{0,9}(?:(?:[\d.]{3}[ |]{0,3}){3}|(?:[\d.][ |]{1,3}){8}[\d.][ |]{0,9})$/;
/** What may name a row of nine: "A", "r1", "Row 1:", "[1,]", or "1" outside the frame. */
const LABEL =
  /^ *(?:(?:[A-J]|[a-j]|[rR](?:ow)? ?\d)(?::? +|[:,;\t]|(?=[|│║]))|\[\d,\]|\d(?::| {0,2}(?=[|│║]( ?[^ |│║]){3})))/;
/** A mail's quote marks before a row, or a comment after it. */
const ASIDES = /^(?:> ?){1,9}|(?<=[\d.,|\]}] {1,20})(?:#|\/\/) .*/g;
const BARS = /[|│┃║]/;
/** A box's three cells, each of which may be a space. */
const BOX_LAYOUTS = [/^(.)(.)(.)$/, /^ (.) (.) (.) $/, /^ (.) {2}(.) {2}(.) $/, /^ (.) {3}(.) {3}(.) $/];
const SHORTEST_ROW = 3;
const LONGEST_ROW: number = 20 * ALPHABET.length;
/** A 9×9 grid in a spreadsheet may have empty columns beside it. */
const WIDEST_MARGINS = 2;

/** Takes the rows of a program's nested lists out of their brackets. */
function withoutBrackets(text: string): string {
  if (!/[[\]{}]|\(.{1,6},/.test(text)) return text;
  return text
    .replace(/^(?:[^=]{0,80}=)?(?:[^[{=]{0,80}\((?=\s*[[{]))?(?=\s*[[{(])/, "")
    .replace(/[\]})][\s\]}),;]{0,20}$/, "")
    .replace(/[[\]{}()']/g, " ");
}

/** The cells of a framed row whose blanks are spaces, so that only their places show them. */
function placedCells(text: string, { sizes }: Notation): string[] | undefined {
  const parts = text.trim().split(BARS);
  if (parts.shift() !== "" || parts.pop() !== "") return undefined;
  const boxes = parts.length === SHORTEST_ROW ? parts : [];
  const layout = BOX_LAYOUTS.find((pattern) => boxes.every((box) => pattern.test(box)));
  const inBoxes = boxes.flatMap((box) => layout?.exec(box)?.slice(1) ?? []);
  const cells = (inBoxes.length > 0 ? inBoxes : parts).map((cell) => cell.trim());
  // Four wide parts are the boxes of a larger grid.
  const areCells = parts.length !== 4 || parts.every((part) => part.length <= 5);
  const hasSpaces = cells.includes("") && !cells.some((cell) => cell !== "" && isBlankMark(cell));
  return areCells && hasSpaces && sizes.includes(cells.length) && cells.every((cell) => CELL.test(cell))
    ? cells
    : undefined;
}

function delimitedCells(text: string, notation: Notation): string[] | undefined {
  const delimiter = ["\t", ";", ","].find((candidate) => text.split(candidate).length > SHORTEST_ROW);
  if (delimiter === undefined) return undefined;
  const fields = text.split(delimiter).map((field) =>
    field
      .replaceAll('"', "")
      .trim()
      .replace(/^(\d\d?)\.0$/, "$1"),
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

function spacedCells(text: string): string[] {
  const words = text
    .replace(/[,;]\s*$/, "")
    .replace(FRAMES, " ")
    .replaceAll('"', " ")
    .trim()
    .split(/\s+/);
  // "12 34 56" is a row of six cells in its boxes.
  const isInPairs = words.length <= 6 && words.every((word) => word.length === 2 && word !== "-1");
  const isCellByCell = words.length > SHORTEST_ROW && !isInPairs && words.every((word) => CELL.test(word));
  return isCellByCell ? words : words.join("").split("");
}

function countTypos(cells: readonly string[], { symbols, sizes }: Notation): number {
  const hasLetters = cells.length >= (sizes.find((size) => size > CLASSIC_DIGITS.length) ?? Number.POSITIVE_INFINITY);
  const lastLetter = String.fromCharCode("A".charCodeAt(0) + Math.min(cells.length, ALPHABET.length) - 1);
  const isLetter = (cell: string): boolean =>
    hasLetters && cell.length === 1 && cell.toUpperCase() >= "A" && cell.toUpperCase() <= lastLetter;
  const isSymbol = (cell: string): boolean => symbols?.toUpperCase().includes(cell.toUpperCase()) ?? isLetter(cell);
  return cells.filter((cell) => !isBlankMark(cell) && !/^\d+$/.test(cell) && !isSymbol(cell)).length;
}

export function readGridLine(line: string, notation: Notation): GridLine {
  if (line === "") return "blank";
  const plain = PLAIN_ROW.test(line) && line.replace(/[ |]/g, "");
  if (plain && !DATE.test(line) && notation.symbols === undefined)
    return { cells: plain.split(""), width: plain.length, hasTypo: false };
  if (line.length > LONGEST_ROW) return plainText(line).trim() === "" ? "blank" : "title";
  const text = plainValues(plainText(line).replace(ASIDES, ""));
  const unlabelled = LABEL.test(text) && notation.symbols === undefined && text.replace(LABEL, "");
  const labelled = unlabelled && !LABEL.test(unlabelled) && readGridLine(unlabelled, notation);
  if (labelled && typeof labelled === "object" && labelled.cells.length === CLASSIC_DIGITS.length && !labelled.hasTypo)
    return labelled;
  const placed = placedCells(text, notation);
  if (placed && countTypos(placed, notation) === 0) {
    return { cells: placed, width: placed.length, hasTypo: false, filler: placed.some(Boolean) ? undefined : " " };
  }
  const bare = withoutBrackets(text);
  const delimited = delimitedCells(bare, notation);
  if (!delimited && isBlankOrComment(text)) return text.trim() === "" ? "blank" : "comment";
  const cells = delimited ?? spacedCells(bare);
  const classic = CLASSIC_DIGITS.length;
  const hasMargins = delimited && !notation.sizes.includes(cells.length) && cells.length - classic <= WIDEST_MARGINS;
  const mayBeNumbered =
    cells.length === classic + 1 &&
    !notation.sizes.includes(cells.length) &&
    /^\d[\s,;]/.test(bare.replaceAll('"', "").trim());
  const isClassic = mayBeNumbered || (hasMargins && cells.filter(Boolean).length <= classic);
  const width = isClassic ? Math.min(cells.length, classic) : cells.length;
  if (RULE.test(bare)) {
    const [mark = ""] = cells;
    const isRowOfBlanks = notation.sizes.includes(width) && !DRAWN_RULE.test(bare) && cells.every(isBlankMark);
    if (isRowOfBlanks && cells.every((cell) => cell === mark || cell === "")) {
      return { cells, width, hasTypo: false, filler: mark.startsWith(".") ? undefined : mark };
    }
    if (!delimited || mark === "") return /^[\s,;]*$/.test(text) ? "blank" : "rule";
  }
  const typos = countTypos(cells, notation);
  const isDate = DATE.test(text.trim()) && (width !== classic || text.includes("0"));
  return width < SHORTEST_ROW || typos > 1 || isDate ? "title" : { cells, width, hasTypo: typos > 0 };
}
