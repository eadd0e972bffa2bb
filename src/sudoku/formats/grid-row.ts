// One line of a file of grids.
import { plainText } from "../../input/text.js";
import { ALPHABET, CLASSIC_DIGITS } from "../problem/puzzle.js";
import { isBlankMark, plainValues, readsClassic } from "./cells.js";
import { isAside } from "./line.js";
import type { Notation } from "./notation.js";
import {
  candidateCells,
  delimitedCells,
  drawnBoxWidth,
  hasOuterBars,
  hasPlusForBlanks,
  placedCells,
  SHORTEST_ROW,
  spacedCells,
  withoutBrackets,
} from "./row-cells.js";

export interface Row {
  readonly cells: readonly string[];
  /** How many cells it has, not counting a spreadsheet's empty margins, or what may be the row's number. */
  readonly width: number;
  /** It has a character that can't be a cell. */
  readonly hasTypo: boolean;
  /** The one mark that fills it, if it may be a rule or a gap and not a row of blanks. */
  readonly filler?: string;
  /** How many cells its bars put in a box. */
  readonly boxWidth?: number;
  /** Some cell lists several candidates. */
  readonly hasCandidates?: boolean;
  /** Its blanks are spaces, and no frame shows where it ends. */
  readonly isOpenEnded?: boolean;
}

export type GridLine = Row | "blank" | "rule" | "comment" | "title";

const RULE = /^[\s|!¦:+*?.'`,;=_~\u2500-\u257f-]*$/;
const DRAWN_RULE = /[+=~─━═┄┈╌]/;
const DATE = /^(?:(?:19|20)\d\d([-.])\d\d?\1\d\d?|\d\d?([-.])\d\d?\2(?:19|20)\d\d)$/;
/** The commonest kind of row, which needs none of the care below: nine cells in threes, or with a space after each. */
const PLAIN_ROW = /^(?=.*\d)[ |]{0,9}(?:(?:[\d.]{3}[ |]{0,3}){3}|(?:[\d.][ |]{1,3}){8}[\d.][ |]{0,9})$/;
/** What may name a row of nine: "A", "r1", "Row 1:", "[1,]", or "1" outside the frame. */
const LABEL =
  /^ *(?:(?:[A-J]|[a-j]|[rR](?:ow)? ?\d)(?::? +|[:,;\t]|(?=[|│║]))|\[\d,\]|\d(?::| {0,2}(?=[|│║]( ?[^ |│║]){3})))/;
/** A mail's quote marks before a row, or a comment after it. */
const ASIDES = /^(?:> ?){1,9}|(?<=[\d.,|\]}?+*_-] {1,20})(?:#|\/\/) (?=[a-z]{2}).*/gi;
/** Words after a row. After nothing but digits, which may number a title, they need a bracket or an arrow. */
const NOTE = /[\s,;](?:(?:[[(]|--) ?\p{L}{2}|<-|←).*|(?<=[.,;|_*?\s-].{0,99})[\s,;]"?(?![xX]+\b)\p{L}{2}.*/u;
const SHORTEST_NOTED_ROW = 13;
const LONGEST_ROW: number = 20 * ALPHABET.length;
/** A 9×9 grid in a spreadsheet may have empty columns beside it. */
const WIDEST_MARGINS = 2;

function countTypos(cells: readonly string[], { symbols, sizes }: Notation): number {
  const hasLetters = cells.length >= (sizes.find((size) => size > CLASSIC_DIGITS.length) ?? Number.POSITIVE_INFINITY);
  const lastLetter = String.fromCharCode("A".charCodeAt(0) + Math.min(cells.length, ALPHABET.length) - 1);
  const isLetter = (cell: string): boolean =>
    hasLetters && cell.length === 1 && cell.toUpperCase() >= "A" && cell.toUpperCase() <= lastLetter;
  const isSymbol = (cell: string): boolean => symbols?.toUpperCase().includes(cell.toUpperCase()) ?? isLetter(cell);
  return cells.filter((cell) => !isBlankMark(cell) && !/^\d+$/.test(cell) && !isSymbol(cell)).length;
}

function widthOf(cells: readonly string[], text: string, isDelimited: boolean, { sizes }: Notation): number {
  const classic = CLASSIC_DIGITS.length;
  const spare = cells.length - classic;
  if (sizes.includes(cells.length)) return cells.length;
  if (isDelimited && cells.at(-1) === "" && sizes.includes(cells.length - 1)) return cells.length - 1;
  if (spare <= 0) return cells.length;
  const hasMargins = isDelimited && spare <= WIDEST_MARGINS && cells.filter(Boolean).length <= classic;
  const mayBeNumbered = spare === 1 && /^[\s"]*\d"?[\s,;]/.test(text);
  return hasMargins || mayBeNumbered ? classic : cells.length;
}

function readWholeLine(line: string, notation: Notation, gridSize: number | undefined): GridLine {
  if (line === "") return "blank";
  const plain = PLAIN_ROW.test(line) && line.replace(/[ |]/g, "");
  if (plain && !DATE.test(line) && notation.symbols === undefined)
    return { cells: plain.split(""), width: plain.length, hasTypo: false };
  if (line.length > LONGEST_ROW) return plainText(line).trim() === "" ? "blank" : "title";
  const text = plainValues(plainText(line).replace(ASIDES, ""));
  const unlabelled = LABEL.test(text) && notation.symbols === undefined && text.replace(LABEL, "");
  const labelled = unlabelled && !LABEL.test(unlabelled) && readWholeLine(unlabelled, notation, gridSize);
  if (labelled && typeof labelled === "object" && labelled.cells.length === CLASSIC_DIGITS.length && !labelled.hasTypo)
    return labelled;
  const placed = placedCells(text, notation);
  if (placed && countTypos(placed, notation) === 0) {
    const filler = placed.some(Boolean) ? undefined : " ";
    return { cells: placed, width: placed.length, hasTypo: false, filler, isOpenEnded: !hasOuterBars(text) };
  }
  const candidates = readsClassic(notation) && !isAside(text) ? candidateCells(text, notation) : undefined;
  if (candidates) return { cells: candidates, width: candidates.length, hasTypo: false, hasCandidates: true };
  const bare = withoutBrackets(text);
  const isPlusBlank = hasPlusForBlanks(bare, notation, gridSize);
  const delimited = delimitedCells(bare, notation);
  if (!delimited && isAside(text)) return text.trim() === "" ? "blank" : "comment";
  const cells = delimited ?? spacedCells(isPlusBlank ? bare : bare.replaceAll("+", " "));
  const width = widthOf(cells, bare, delimited !== undefined, notation);
  if (RULE.test(bare)) {
    const [mark = ""] = cells;
    const isRowOfBlanks =
      notation.sizes.includes(width) && (isPlusBlank || !DRAWN_RULE.test(bare)) && cells.every(isBlankMark);
    if (isRowOfBlanks && cells.every((cell) => cell === mark || cell === "")) {
      return { cells, width, hasTypo: false, filler: mark.startsWith(".") ? undefined : mark };
    }
    if (!delimited || mark === "") return /^[\s,;]*$/.test(text) ? "blank" : "rule";
  }
  const typos = countTypos(cells, notation);
  const isDate = DATE.test(text.trim()) && (width !== CLASSIC_DIGITS.length || text.includes("0"));
  if (width < SHORTEST_ROW || typos > 1 || isDate) return "title";
  return { cells, width, hasTypo: typos > 0, boxWidth: drawnBoxWidth(bare, width) };
}

function isSound(line: GridLine, { sizes }: Notation): line is Row {
  return typeof line === "object" && !line.hasTypo && sizes.includes(line.width);
}

export function readGridLine(line: string, notation: Notation, gridSize?: number): GridLine {
  const whole = readWholeLine(line, notation, gridSize);
  if (line.length > LONGEST_ROW || (typeof whole === "string" && whole !== "title")) return whole;
  const isWholeSound = isSound(whole, notation);
  // Nine cells and a word can pass for sixteen cells, but nobody groups those so.
  if (isWholeSound && whole.width < SHORTEST_NOTED_ROW) return whole;
  const noted = line.replace(NOTE, "");
  // With as many cells as a row has, it may be a second grid.
  const isData = (line.slice(noted.length).match(/[\d.]/g)?.length ?? 0) >= CLASSIC_DIGITS.length;
  const row =
    noted === line || isData || /^\s*\d{1,8}\s*$/.test(noted) ? whole : readWholeLine(noted, notation, gridSize);
  const isRow = isSound(row, notation) && row.filler === undefined;
  return isRow && (!isWholeSound || row.width === CLASSIC_DIGITS.length) ? row : whole;
}
