// One puzzle as a program holds it: text, a list of values, or a list of rows.

import { quote } from "../../errors.js";
import { splitLines } from "../../input/lines.js";
import { isList, isRecord } from "../../validate.js";
import { ALPHABET, type Reading } from "../problem/puzzle.js";
import { clashesOf } from "../problem/rules.js";
import { isPlainPuzzle, isPuzzleLength, readCells } from "./cells.js";
import { Detector } from "./detect.js";
import { GridReader } from "./grid.js";
import { readGridLine } from "./grid-row.js";
import { findPuzzle, isAside } from "./line.js";
import type { Notation } from "./notation.js";

function readText(text: string, notation: Notation): Reading {
  const trimmed = text.trim();
  if (isPlainPuzzle(trimmed)) return readCells(trimmed, notation);
  if (!/[\r\n]/.test(trimmed)) return findPuzzle(text, notation).reading;
  const lines = splitLines(text).map((line, index) => ({ number: index + 1, text: line }));
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const detector = new Detector(notation, warn);
  let form: ReturnType<Detector["add"]>;
  for (const line of lines) form ??= detector.add(line);
  form ??= detector.end();
  if (!form) return { reason: detector.noPuzzle().message };
  let readings: Reading[];
  if (form.is === "grids") {
    const reader = new GridReader(form.size, notation, warn);
    readings = [...lines.flatMap((line) => [...reader.add(line)]), ...reader.end()].map(({ reading }) => reading);
  } else {
    const records = lines.slice(form.first.number - 1).filter((line) => !isAside(line.text));
    detector.skipTo(form.first.number);
    readings = records.map((line) => findPuzzle(line.text, notation).reading);
  }
  const [only] = readings;
  if (!only || readings.length > 1) return { reason: `the text holds ${readings.length} records, not one puzzle` };
  return only.puzzle && warnings[0] ? { puzzle: only.puzzle, warning: warnings[0] } : only;
}

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "number") return String(value);
  return typeof value === "string" ? value.trim() : quote(value);
}

function cellsOfRow(row: unknown, notation: Notation, gridSize: number): readonly string[] {
  if (isList(row)) return Array.from(row, cellOf);
  const line = typeof row === "string" ? readGridLine(row, notation, gridSize) : "title";
  return typeof line === "object" ? line.cells : [...cellOf(row)];
}

function isRow(value: unknown): boolean {
  return isList(value) || (typeof value === "string" && value.trim().length > 2);
}

/** Beside nulls, zeros are a digit if the last digit is missing and they keep the rules as one would. */
function readListed(cells: readonly string[], notation: Notation): Reading {
  const size = Math.sqrt(cells.length);
  const mayCountFromZero =
    !notation.symbols && cells.includes("") && cells.includes("0") && !cells.includes(String(size));
  if (!mayCountFromZero || !notation.sizes.includes(size)) return readCells(cells, notation);
  const symbols = `0${ALPHABET}`.slice(0, size);
  const spelt = cells.map((cell) => (/^\d+$/.test(cell) ? (symbols[Number(cell)] ?? cell) : cell));
  const { puzzle } = readCells(spelt, { ...notation, symbols });
  const isSound = puzzle && !clashesOf(puzzle).some(([cell]) => cells[cell] === "0");
  if (!isSound) return readCells(cells, notation);
  return {
    puzzle,
    warning: `the blanks are nulls, so 0 is read as a digit; if it is a blank, give --symbols ${ALPHABET.slice(0, size)}`,
  };
}

export function readValue(value: unknown, notation: Notation): Reading {
  if (typeof value === "string") return readText(value, notation);
  if (typeof value === "number") return { reason: `the number ${value} can't hold a puzzle's digits; use a string` };
  if (isRecord(value) && (typeof value.puzzle === "string" || isList(value.puzzle)))
    return readValue(value.puzzle, notation);
  if (!isList(value)) return { reason: `${quote(value)} is not a puzzle` };
  const items = Array.from(value);
  if (items.filter(isRow).length <= items.length / 2) return readListed(items.map(cellOf), notation);
  const rows = items.map((row) => cellsOfRow(row, notation, items.length));
  const odd = rows.findIndex((row) => row.length !== rows.length);
  if (odd < 0 && isPuzzleLength(notation, rows.length ** 2))
    return readListed(([] as string[]).concat(...rows), notation);
  const row = Math.max(odd, 0);
  return {
    reason: `there are ${rows.length} rows, and row ${row + 1} has ${rows[row]?.length} cells; no grid has that shape`,
  };
}
