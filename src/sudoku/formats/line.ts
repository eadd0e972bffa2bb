// One puzzle on a line, among other fields. The kernel's scan.ts takes the commonest lines, and must agree with this.
import { quote } from "../../errors.js";
import type { Line } from "../../input/lines.js";
import { isBlankOrComment, LOST_VALUE, plainText } from "../../input/text.js";
import { CLASSIC_CELLS, CLASSIC_DIGITS, hasBlanks, type Reading } from "../problem/puzzle.js";
import {
  type Cells,
  isBlankMark,
  isPuzzleLength,
  PENCIL_MARKS,
  plainValues,
  readCells,
  readsClassic,
  wrongLength,
} from "./cells.js";
import { hodokuCells, hodokuField } from "./hodoku.js";
import { type Notation, sizeWith } from "./notation.js";

export interface Finding {
  readonly reading: Reading;
  /** A puzzle with blanks, a grid with none, what was plainly meant as a puzzle, or none of those. */
  readonly kind: "open" | "full" | "damaged" | "other";
  /** How many cells it has, or seems to. */
  readonly length: number;
  /** The rest of the line. For a line without a puzzle, all of it. */
  readonly label: string;
}

const SEPARATORS = /[\s,;:|/#&="'`()[\]{}<>]+/;
const SPREADSHEET_NUMBER = /(?<![\w.])\d(?:[.,]\d{1,30})?E\+?(?:1[5-9]|[2-9]\d|\d{3})(?!\w)/i;
/** Anything shorter is as likely to be an id or a hash. */
const SHORTEST_DAMAGED = 33;
/** With more beside them, 81 values may be part of a larger puzzle that is damaged. */
const MAX_OTHER_FIELDS = 20;

/** What qqwing prints with --stats, --timer, --instructions and --count-solutions. */
const QQWING =
  /^(?:Time: [\d.]+ milliseconds|Number of [A-Za-z /]{5,30}: \d+|Difficulty: [A-Za-z]+|\d+ puzzles? (?:generated|solved) in [\d.e-]+ seconds\.|\d+\. Round: \d+ - .{0,120}|The solution to the puzzle is unique\.|There are (?:no|\d+) solutions to the puzzle\.)[\s,;]*$/;

const HASHES_FOR_BLANKS = /^(?=.*\d.*#)#[#\d]{80}\s*$/;

/** Whether a line is no record, wherever it stands. */
export function isAside(text: string): boolean {
  return (isBlankOrComment(text) && !HASHES_FOR_BLANKS.test(text)) || QQWING.test(text);
}

/** Hashes and words have few of the characters that fill a puzzle. */
function looksLikePuzzle(field: string): boolean {
  if (field.length < SHORTEST_DAMAGED || !/[1-9A-P]/i.test(field)) return false;
  const share = (pattern: RegExp): number => (field.match(pattern)?.length ?? 0) / field.length;
  // Perhaps its blanks are a mark that we don't know.
  if (field.length === CLASSIC_CELLS && share(/[1-9]/g) > 0.1 && new Set(field.replace(/\d/g, "")).size <= 2)
    return true;
  return share(/[\d.*_xX?-]/g) > 0.9 || (share(/[.0]/g) > 0.2 && share(/[\w.]/g) > 0.95 && field.length > 100);
}

function found(cells: Cells, label: string, notation: Notation): Finding {
  const reading = readCells(cells, notation);
  const { puzzle } = reading;
  if (!puzzle) return { reading, kind: "damaged", length: cells.length, label };
  const isOpen = puzzle.marks !== undefined || hasBlanks(puzzle.cells);
  return { reading, kind: isOpen ? "open" : "full", length: cells.length, label };
}

function describeDamage(field: string, notation: Notation): string {
  const { reason } = readCells(field, notation);
  const mayHaveLostZeros = /^[1-9]\d*$/.test(field) && field.length < CLASSIC_CELLS && looksLikePuzzle(field);
  const fault =
    reason !== undefined && isPuzzleLength(notation, field.length) && !mayHaveLostZeros
      ? reason
      : `${quote(field)} has ${wrongLength(notation, field.length, "character")}`;
  return mayHaveLostZeros ? `${fault}; a spreadsheet may have dropped leading zeros` : fault;
}

/** The first run of exactly `count` fields that are each `width` long. */
function runOf(fields: readonly string[], count: number, width: number): number | undefined {
  for (let start = 0, end = 0; start < fields.length; start = ++end) {
    while (fields[end]?.length === width) end++;
    if (end - start === count) return start;
  }
  return undefined;
}

function findRun(fields: readonly string[], cells: number, width: number, notation: Notation): Finding | undefined {
  const start = isPuzzleLength(notation, cells) ? runOf(fields, cells / width, width) : undefined;
  if (start === undefined) return undefined;
  const label = fields.toSpliced(start, cells / width).join(" ");
  const finding = found(fields.slice(start, start + cells / width).join(""), label, notation);
  return finding.reading.puzzle ? finding : undefined;
}

function fieldsOf(text: string): string[] {
  return text.split(SEPARATORS).filter((field) => field !== "");
}

/** A puzzle with a row, or a third of a row, in each field. */
function findGroups(fields: readonly string[], notation: Notation): Finding | undefined {
  const third = Math.sqrt(CLASSIC_DIGITS.length);
  const groupings = [
    [PENCIL_MARKS, CLASSIC_DIGITS.length],
    [CLASSIC_CELLS, third],
    ...notation.sizes.map((size) => [size * size, size]),
  ] as [cells: number, width: number][];
  for (const [cells, width] of groupings) {
    const finding = findRun(fields, cells, width, notation);
    if (finding) return finding;
  }
  return undefined;
}

/** A header may number a puzzle's columns. */
function isNumbering(values: readonly string[]): boolean {
  return values.every((value, index) => value === String(Number(values[0]) + index));
}

/** A puzzle with a cell in each field, and nothing else. */
function findValues(text: string, notation: Notation): Finding | undefined {
  const delimited = text.split(/[,;\t]/).map((field) => field.trim());
  const values = [fieldsOf(text), delimited].find(
    (list) => sizeWith(notation, list.length) && list.every((it) => it.length <= 2),
  );
  const finding = values && !isNumbering(values) ? found(values, "", notation) : undefined;
  return finding?.reading.puzzle || (finding && finding.length >= SHORTEST_DAMAGED) ? finding : undefined;
}

/** A puzzle that is spread over fields. */
function findSpread(text: string, fields: readonly string[], notation: Notation): Finding | undefined {
  if (fields.length < Math.min(...notation.sizes)) return undefined;
  const whole = findGroups(fields, notation) ?? findValues(plainValues(text), notation);
  if (whole || fields.length <= CLASSIC_CELLS) return whole;
  // Brackets, or the width of the other fields, may still show where the cells start.
  const list = text.slice(text.indexOf("["), text.lastIndexOf("]") + 1);
  const listed = findValues(plainValues(list), notation);
  if (listed) return { ...listed, label: around(text, list) };
  return fields.length <= CLASSIC_CELLS + MAX_OTHER_FIELDS ? findRun(fields, CLASSIC_CELLS, 1, notation) : undefined;
}

/** Nearly a puzzle's worth of single values. Which of them is spare or lost can't be known. */
function findMiscount(text: string, fields: readonly string[], notation: Notation): Finding | undefined {
  const length = fields.filter((field) => /^[\d.]$/.test(field)).length;
  const isNear = length !== CLASSIC_CELLS && Math.abs(length - CLASSIC_CELLS) <= CLASSIC_DIGITS.length;
  if (!isNear || fields.length > length + MAX_OTHER_FIELDS || !/[1-9]/.test(text)) return undefined;
  const hint = length > CLASSIC_CELLS ? "; remove any column that numbers or rates the puzzles" : "";
  return { reading: { reason: wrongLength(notation, length, "value") + hint }, kind: "damaged", length, label: text };
}

/** The text around a field, less the separators that were beside it. */
function around(text: string, field: string): string {
  const start = text.indexOf(field);
  const before = text.slice(0, start).replace(/[\s,;:|"'=([{]{1,80}$/, "");
  const after = text.slice(start + field.length).replace(/^[\s,;:|"')\]}]+/, "");
  return `${before} ${after}`.trim();
}

function findField(text: string, fields: readonly string[], notation: Notation): Finding | undefined {
  const shaped = fields.filter(({ length }) => isPuzzleLength(notation, length));
  for (const field of shaped.sort((one, other) => other.length - one.length)) {
    const finding = found(field, "", notation);
    if (finding.reading.puzzle) return fields.length === 1 ? finding : { ...finding, label: around(text, field) };
  }
  return undefined;
}

function findDamage(text: string, fields: readonly string[], notation: Notation): Finding | undefined {
  const number = SPREADSHEET_NUMBER.exec(text)?.[0];
  if (number) {
    const reason = `a spreadsheet turned the puzzle into the number ${number}; import the column as text`;
    return { reading: { reason }, kind: "damaged", length: CLASSIC_CELLS, label: text };
  }
  const field = fields.find((it) => looksLikePuzzle(it) && !readCells(it, notation).puzzle);
  const lost = LOST_VALUE.exec(text)?.[0];
  if (field === undefined && lost !== undefined) {
    const reason = `a spreadsheet lost the puzzle, and shows ${lost} in its place`;
    return { reading: { reason }, kind: "damaged", length: CLASSIC_CELLS, label: text };
  }
  if (field === undefined) return undefined;
  return { reading: { reason: describeDamage(field, notation) }, kind: "damaged", length: field.length, label: text };
}

/** Goes by the nearest reading: all the cells of a puzzle, one row of a grid, or a puzzle among other fields. */
function describeOther(text: string, fields: readonly string[], notation: Notation): string {
  const cells = [...fields.join("")];
  const whole = [[...text], cells].find(({ length }) => isPuzzleLength(notation, length) && length >= CLASSIC_CELLS);
  const reason = whole && readCells(whole, notation).reason;
  if (reason) return reason;
  const stray = cells.findIndex((cell) => !/\d/.test(cell) && !isBlankMark(cell));
  if (
    /\d/.test(text) &&
    notation.sizes.includes(cells.length) &&
    new Set(cells.join("").replace(/\d/g, "")).size <= 2
  ) {
    if (stray < 0) return `its ${cells.length} cells are one row of a grid, and not a whole puzzle`;
    return `cell ${stray + 1} of this row is ${quote(cells[stray])}, which is not a digit or a blank such as "." or "0"`;
  }
  if (fields.length > 1 && stray < 0)
    return `its ${fields.length} fields have ${wrongLength(notation, cells.length, "cell")}`;
  const longest = fields.reduce((best, field) => (field.length > best.length ? field : best), "");
  if (longest === "") return "there is no puzzle here";
  return `${fields.length > 1 ? "nothing on the line is a puzzle: " : ""}${describeDamage(longest, notation)}`;
}

/** The longest field of a puzzle's shape, and the first among equals. */
export function findPuzzle(line: string, notation: Notation): Finding {
  const text = plainText(line);
  const hodoku = readsClassic(notation) ? hodokuField(text) : undefined;
  if (hodoku !== undefined) return found(hodokuCells(hodoku), around(text, hodoku), notation);
  if (HASHES_FOR_BLANKS.test(text)) return found(text.trim(), "", notation);
  const fields = fieldsOf(text);
  if (notation.from === "hodoku" && fields.length > 1) {
    return {
      reading: { reason: "this does not start as :technique:candidates:cells: does" },
      kind: "other",
      length: 0,
      label: line,
    };
  }
  const whole = findField(text, fields, notation);
  if (whole?.kind === "open" && whole.length >= CLASSIC_CELLS) return whole;
  const spread = findSpread(text, fields, notation);
  const best = spread && spread.length > (whole?.length ?? 0) ? spread : whole;
  // Beside a damaged puzzle, a full grid is its solution and a short one is an id.
  const damage = findDamage(text, fields, notation) ?? (best ? undefined : findMiscount(text, fields, notation));
  if (damage && (best?.kind !== "open" || best.length < damage.length)) return damage;
  const isLaterPuzzle = (field: string): boolean =>
    field.length === best?.length && found(field, "", notation).kind === "open";
  if (best?.kind === "full" && best.reading.puzzle && fields.some(isLaterPuzzle)) {
    const warning = "the first grid on the line is taken as the puzzle, though it is full and a later one is not";
    return { ...best, reading: { puzzle: best.reading.puzzle, warning } };
  }
  return best ?? { reading: { reason: describeOther(text, fields, notation) }, kind: "other", length: 0, label: line };
}

/** A warning of a line that looks like data, and is no record. */
export function describeSkipped({ number, text }: Line, notation: Notation): string {
  return `line ${number} is skipped: ${findPuzzle(text, notation).reading.reason ?? `${quote(text)} is not a row of the grids`}`;
}
