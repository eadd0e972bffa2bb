// Gathers rows into grids. A run is the rows between two titles or blank lines, and is usually one grid.
//
// Some lines may or may not be rows: nine dashes, a spreadsheet's empty row, "1 2 3 … 9" above a grid, a
// number for a title. A run that has such a line is held to its end, where its length shows what they were.
import type { Line } from "../../input/lines.js";
import { looksLikeData, type Warn } from "../../input/text.js";
import { CLASSIC_DIGITS, type Reading, type SudokuBox, type SudokuRecord } from "../problem/puzzle.js";
import { clashesOf } from "../problem/rules.js";
import { isBlankMark, readCandidates, readCells } from "./cells.js";
import { type Row, readGridLine } from "./grid-row.js";
import { describeSkipped, findPuzzle } from "./line.js";
import { boxFor, type Notation } from "./notation.js";

interface PlacedRow extends Row {
  readonly line: number;
  readonly followsBlank: boolean;
  readonly followsRule: boolean;
}

/** How many lines that are not rows stand before the first grid, between grids, between bands and at the end. */
type Spacing = readonly [lead: number, gap: number, bandGap: number, trail: number];

const MAX_FILLERS = 3;
const LONGEST_HELD_RUN = 100_000;
/** A line this long is a whole puzzle, and no row. */
const SHORTEST_WHOLE_PUZZLE = 36;
const COUNTING = /^0?1234(?:5(?:6(?:7(?:89?)?)?)?)?(?:10\d+)?$/;

/** Whether each row has one cell too many, which counts the rows from 0 or 1. */
function areNumbered(rows: readonly Row[]): boolean {
  const numbers = rows.map(({ cells, width }) => (cells.length === width + 1 ? cells[0] : ""));
  return ["012345678", "123456789"].includes(numbers.join(""));
}

function withoutMargins(rows: readonly Row[], size: number): string[] | undefined {
  const spare = Math.max(...rows.map(({ cells }) => cells.length - size));
  if (spare === 0) return ([] as string[]).concat(...rows.map(({ cells }) => cells));
  const cut = ({ cells }: Row, left: number): string[] =>
    cells.length > size ? cells.slice(left, left + size) : [...cells];
  const keepsAll = (row: Row, left: number): boolean =>
    cut(row, left).length === size && cut(row, left).join("") === row.cells.join("");
  const lefts = [...Array(spare + 1).keys()].filter((left) => rows.every((row) => keepsAll(row, left)));
  if (spare === 1 && areNumbered(rows)) lefts.push(1);
  return lefts.length === 1 ? rows.flatMap((row) => cut(row, lefts[0] ?? 0)) : undefined;
}

function wrongWidth(line: number, cells: number, size: number): string {
  return `the row on line ${line} has ${cells} cells, but the grid's rows have ${size}`;
}

function hasWrittenBlanks({ cells }: Row): boolean {
  return cells.some((cell) => cell !== "" && isBlankMark(cell));
}

/** The boxes that the bars of some rows draw, or else the rules between them. */
function drawnBox(rows: readonly PlacedRow[], size: number): SudokuBox | undefined {
  const ruled = rows.findIndex((row, index) => index > 0 && row.followsRule);
  const isEvenlyRuled =
    ruled > 1 && rows.every((row, index) => index === 0 || row.followsRule === (index % ruled === 0));
  const widths = new Set(rows.map(({ boxWidth }) => boxWidth));
  const width = (widths.size === 1 ? rows[0]?.boxWidth : undefined) ?? (isEvenlyRuled ? size / ruled : undefined);
  const height = size / (width ?? Number.NaN);
  return width && Number.isInteger(width) && (!isEvenlyRuled || ruled === height) ? { height, width } : undefined;
}

/** A frame may only decorate, so the usual boxes stay if the clues keep the rules in those alone. */
function withDrawnBox(reading: Reading, box: SudokuBox | undefined): Reading {
  const { puzzle } = reading;
  if (!puzzle || !box || box.height === puzzle.box.height) return reading;
  const drawn = { ...puzzle, box };
  if (clashesOf(puzzle).length > 0) return { puzzle: drawn };
  if (clashesOf(drawn).length > 0) return reading;
  const [shape, usual] = [box, puzzle.box].map(({ height, width }) => `${height}x${width}`);
  return { puzzle: drawn, warning: `the frame draws boxes of ${shape}; for the usual ones, say --box ${usual}` };
}

function readGrid(rows: readonly PlacedRow[], size: number, given: Notation): Reading {
  // A separator after every cell makes rows of eight pass for rows of nine.
  const isEnded = ({ cells }: Row): boolean => cells.length === size && cells.indexOf("") === size - 1;
  if (rows.length === size - 1 && given.sizes.includes(size - 1) && rows.every(isEnded)) {
    return readCells(
      rows.flatMap(({ cells }) => cells.slice(0, -1)),
      given,
    );
  }
  const cut = rows.some(hasWrittenBlanks) && rows.find(({ isOpenEnded, cells }) => isOpenEnded && cells.at(-1) === "");
  if (cut) return { reason: wrongWidth(cut.line, cut.cells.filter(Boolean).length, size) };
  const odd = rows.find(({ width }) => width !== size);
  if (odd) return { reason: wrongWidth(odd.line, odd.width, size) };
  if (rows.length !== size) return { reason: `the grid has ${rows.length} of its ${size} rows` };
  const cells = withoutMargins(rows, size);
  if (cells && !rows.some((row) => row.hasCandidates))
    return withDrawnBox(readCells(cells, given), given.box ? undefined : drawnBox(rows, size));
  if (cells && (given.from === "candidates" || !rows.some(hasWrittenBlanks))) return readCandidates(cells);
  if (cells) {
    const reading = readCells(cells, given);
    return reading.puzzle
      ? reading
      : { reason: `${reading.reason}; if cells list their candidates, say --from candidates` };
  }
  const wide = rows.find((row) => row.cells.length > size) as PlacedRow;
  const remedy = wide.cells.includes("") ? "; remove the extra columns, or write blanks as 0" : "";
  return { reason: wrongWidth(wide.line, wide.cells.length, size) + remedy };
}

function* spacings(): Generator<Spacing> {
  // Fillers at regular places are no accident, so the spacings that explain the most come first.
  for (let gap = MAX_FILLERS; gap >= 0; gap--) {
    for (const bandGap of [1, 0]) {
      for (let lead = 0; lead <= MAX_FILLERS; lead++) {
        for (let trail = 0; trail <= MAX_FILLERS; trail++) yield [lead, gap, bandGap, trail];
      }
    }
  }
}

export class GridReader {
  readonly #notation: Notation;
  readonly #warn: Warn;
  /** The size of the last grid. */
  #size: number;
  #run: PlacedRow[] = [];
  /** Rows that each had a blank line after them. They are double-spaced grids, if there are just enough. */
  readonly #loneRows: PlacedRow[] = [];
  #isHeld = false;
  #followsBlank = false;
  #followsRule = false;
  #title = "";

  constructor(size: number, notation: Notation, warn: Warn) {
    this.#warn = warn;
    this.#size = size;
    this.#notation = notation;
  }

  *add({ number, text }: Line): Generator<SudokuRecord> {
    const line = readGridLine(text, this.#notation, this.#size);
    this.#followsRule ||= line === "rule";
    if (line === "rule" || line === "comment") return;
    if (line === "blank" || (line !== "title" && line.filler === "" && this.#isKnownFiller(line))) {
      this.#followsBlank = true;
      if (this.#run.length === 1 && this.#loneRows.length < LONGEST_HELD_RUN) this.#setAside();
      else if (this.#run.length > 0 && !this.#isBetweenBands()) yield* this.end();
      return;
    }
    const isRow =
      line !== "title" && (this.#notation.sizes.includes(line.width) || Math.abs(line.width - this.#size) <= 2);
    if (isRow) {
      const { cells, width, hasTypo, filler, boxWidth, hasCandidates, isOpenEnded } = line;
      const [followsBlank, followsRule] = [this.#followsBlank, this.#followsRule];
      // Spreading the row would take a third longer.
      yield* this.#addRow({
        cells,
        width,
        hasTypo,
        filler,
        boxWidth,
        hasCandidates,
        isOpenEnded,
        line: number,
        followsBlank,
        followsRule,
      });
    } else {
      yield* this.end();
      const { kind, length, reading, label } = findPuzzle(text, this.#notation);
      const isPuzzle = kind !== "other" && length >= SHORTEST_WHOLE_PUZZLE && /[1-9]|^#/.test(text);
      if (isPuzzle) yield { line: number, reading, label };
      else if (looksLikeData(text)) this.#warn(describeSkipped({ number, text }, this.#notation));
      this.#title = isPuzzle ? "" : text.replace(/[,;\t]/g, " ").trim();
    }
    this.#followsBlank = this.#followsRule = false;
  }

  /** Ends the run. */
  *end(): Generator<SudokuRecord> {
    if (this.#run.length === 1) this.#setAside();
    yield* this.#endLoneRows();
    const run = this.#run.splice(0);
    const grids = this.#isHeld ? this.#cut(run) : [run];
    this.#isHeld = false;
    if (grids) yield* this.#recordsOf(grids, run);
    if (!grids) {
      const reason = "an empty row may be the grid's first or its last; write blanks as 0";
      yield { line: run[0]?.line ?? 0, reading: { reason }, label: this.#title };
    }
  }

  #setAside(): void {
    this.#loneRows.push(...this.#run.splice(0));
    this.#isHeld = false;
  }

  *#endLoneRows(): Generator<SudokuRecord> {
    const rows = this.#loneRows.splice(0);
    const [cut, rival] = rows.length >= this.#size ? this.#fittingCuts(rows) : [];
    const grids = cut && !rival ? cut : rows.filter((row) => !this.#isDoubtful(row)).map((row) => [row]);
    yield* this.#recordsOf(grids, rows);
  }

  *#recordsOf(grids: readonly PlacedRow[][], run: readonly PlacedRow[]): Generator<SudokuRecord> {
    const kept = grids[0]?.length === run.length ? undefined : new Set(grids.flat());
    for (const row of kept ? run : []) {
      const text = row.cells.join("");
      if (kept?.has(row) || COUNTING.test(text) || !looksLikeData(text)) continue;
      this.#warn(describeSkipped({ number: row.line, text }, this.#notation));
    }
    for (const rows of grids) if (rows.length > 0) yield this.#recordOf(rows);
  }

  #recordOf(rows: readonly PlacedRow[]): SudokuRecord {
    const label = this.#title;
    this.#title = "";
    return { line: rows[0]?.line ?? 0, reading: readGrid(rows, this.#size, this.#notation), label };
  }

  get #bandHeight(): number {
    const drawn = this.#notation.box ? undefined : this.#run[0]?.boxWidth;
    return drawn && this.#size % drawn === 0 ? this.#size / drawn : boxFor(this.#notation, this.#size).height;
  }

  *#addRow(row: PlacedRow): Generator<SudokuRecord> {
    if (row.filler !== undefined && (row.width !== this.#size || this.#isKnownFiller(row))) return;
    if (!this.#isHeld && this.#run.length === this.#size) yield this.#takeShortGrid(row);
    if (this.#run.length > 0 && this.#loneRows.length > 0) yield* this.#endLoneRows();
    const run = this.#run;
    const place = run.length % this.#size;
    run.push(row);
    if (this.#isDoubtful(row) && (row.filler === undefined ? place === 0 : place % this.#bandHeight === 0)) {
      this.#isHeld = true;
    }
    if (this.#isHeld && run.length <= this.#size) this.#settleEarly(row);
    const isWhole = !this.#isHeld && this.#run.length === this.#size && !this.#hasOddBlank();
    if (isWhole || run.length >= LONGEST_HELD_RUN) yield* this.end();
  }

  /** Three rows of another size start a grid of that size, and one row with a blank shows what was filler. */
  #settleEarly(row: PlacedRow): void {
    const last = this.#run.slice(-3);
    const isNewSize = this.#run.length <= 4 && last.length === 3 && last.every(({ width }) => width === row.width);
    if (isNewSize && this.#notation.sizes.includes(row.width)) this.#size = row.width;
    this.#run = this.#run.filter((other) => !this.#isKnownFiller(other));
    this.#isHeld = this.#run.some((other) => this.#isDoubtful(other));
  }

  /** A blank line between some bands and not others may be the end of a short grid. The next line tells. */
  #hasOddBlank(): boolean {
    const starts = this.#run.filter((_, index) => index > 0 && index % this.#bandHeight === 0);
    return starts.some((row) => row.followsBlank) && !starts.every((row) => row.followsBlank);
  }

  /** Call when a whole grid with an odd blank line is followed by another row. */
  #takeShortGrid(next: PlacedRow): SudokuRecord {
    const end = next.followsBlank ? this.#size : this.#run.findLastIndex((row) => row.followsBlank);
    return this.#recordOf(this.#run.splice(0, end));
  }

  #isKnownFiller({ filler }: Row): boolean {
    if (filler === undefined) return false;
    const hasOtherBlanks = (row: Row): boolean =>
      row.filler === undefined && row.width === this.#size && !row.cells.includes(filler) && hasWrittenBlanks(row);
    return this.#run.slice(0, this.#size).some((row) => hasOtherBlanks(row) && !COUNTING.test(row.cells.join("")));
  }

  #isDoubtful(row: Row): boolean {
    const text = /^[012]$/.test(row.cells[1] ?? "") ? row.cells.join("") : "";
    const isCounting = text.length >= Math.min(row.width, CLASSIC_DIGITS.length) && COUNTING.test(text);
    return row.filler !== undefined || row.hasTypo || row.width !== this.#size || isCounting;
  }

  #isBetweenBands(): boolean {
    if (this.#isHeld && this.#run.length >= this.#size && this.#fittingCuts(this.#run).length > 0) return false;
    const counts = [this.#run.length];
    if (this.#isHeld) counts.push(this.#run.slice(0, 2 * this.#size).filter((row) => !this.#isDoubtful(row)).length);
    return counts.some((count) => count > 0 && count < this.#size && count % this.#bandHeight === 0);
  }

  /** The grids of a run, if every line that this spacing skips is in doubt. */
  #cutWith(run: readonly PlacedRow[], [lead, gap, bandGap, trail]: Spacing): PlacedRow[][] | undefined {
    const bands = this.#size / this.#bandHeight;
    const stride = this.#size + (bands - 1) * bandGap + gap;
    const body = run.length - lead - trail;
    if (body <= 0 || (body + gap) % stride !== 0 || (gap > 0 && body < stride)) return undefined;
    const grids = Array.from({ length: (body + gap) / stride }, (): PlacedRow[] => []);
    for (const [index, row] of run.entries()) {
      const place = (index - lead) % stride;
      const isInGrid = index >= lead && index < lead + body && place < stride - gap;
      if (isInGrid && place % (this.#bandHeight + bandGap) < this.#bandHeight) {
        grids[Math.floor((index - lead) / stride)]?.push(row);
      } else if (!this.#isDoubtful(row)) return undefined;
    }
    return grids;
  }

  /** The cuts that differ only in where the grids start. A row of the wrong width is filler if it can be. */
  #fittingCuts(run: readonly PlacedRow[]): PlacedRow[][][] {
    const fits = [...spacings()].flatMap((spacing) => {
      const grids = this.#cutWith(run, spacing);
      return grids ? [{ grids, pattern: spacing.slice(1, 3).join() }] : [];
    });
    const cuts = fits.filter(({ pattern }) => pattern === fits[0]?.pattern).map(({ grids }) => grids);
    const sound = cuts.filter((grids) => grids.flat().every((row) => row.width === this.#size && !row.hasTypo));
    return sound.length > 0 ? sound : cuts.slice(0, 1);
  }

  /** Nothing if the run can be read in two ways. */
  #cut(run: readonly PlacedRow[]): PlacedRow[][] | undefined {
    if (run.every((row) => row.filler !== undefined) || (run.length === 1 && this.#isDoubtful(run[0] as Row)))
      return [];
    const cuts = this.#fittingCuts(run);
    if (cuts.length > 0) return cuts.length === 1 ? cuts[0] : undefined;
    // No spacing is regular, so something is damaged. Only whole grids between doubtful lines are safe.
    const stretches: PlacedRow[][] = [[]];
    for (const row of run) {
      const last = stretches.at(-1) ?? [];
      if (!this.#isDoubtful(row) || (row.filler === undefined && last.length % this.#size !== 0)) last.push(row);
      else stretches.push([]);
    }
    return stretches.flatMap((rows) =>
      Array.from({ length: Math.ceil(rows.length / this.#size) }, (_, grid) =>
        rows.slice(grid * this.#size, (grid + 1) * this.#size),
      ),
    );
  }
}
