// What the clues say at a glance, with no search.
import { boxOf, cellName, type Puzzle, sizeOf, symbolOf, valueAt } from "./puzzle.js";

/** Two cells, in reading order. */
export type Clash = readonly [number, number];

export interface Candidate {
  readonly cell: number;
  readonly value: number;
}

/** The cell's row, column and box, numbered so that no two are equal. */
export function unitsOf(puzzle: Puzzle, cell: number): [number, number, number] {
  const size = sizeOf(puzzle.box);
  const row = Math.floor(cell / size);
  const column = cell % size;
  return [row, size + column, 2 * size + boxOf(puzzle.box, row, column)];
}

function sharedUnit(puzzle: Puzzle, [one, other]: Clash): "row" | "column" | "box" | undefined {
  const others = unitsOf(puzzle, other);
  return (["row", "column", "box"] as const)[unitsOf(puzzle, one).findIndex((unit, kind) => unit === others[kind])];
}

/** Every pair of equal clues that share a row, a column or a box, in reading order. */
export function* clashesOf(puzzle: Puzzle): Generator<Clash> {
  const { cells } = puzzle;
  for (let cell = 0; cell < cells.length; cell++) {
    if (valueAt(cells, cell) === 0) continue;
    const clue = cells.charAt(cell);
    for (let other = cells.indexOf(clue, cell + 1); other >= 0; other = cells.indexOf(clue, other + 1)) {
      if (sharedUnit(puzzle, [cell, other])) yield [cell, other];
    }
  }
}

export function describeClash(puzzle: Puzzle, clash: Clash): string {
  const [one, other] = clash.map((cell) => cellName(sizeOf(puzzle.box), cell));
  const symbol = symbolOf(puzzle, valueAt(puzzle.cells, clash[0]));
  return `${one} and ${other} are both ${symbol}, in one ${sharedUnit(puzzle, clash)}`;
}

/** What the blank cells may hold, in reading order: the values that no clue and no pencil mark rules out. */
export function candidatesOf(puzzle: Puzzle): Candidate[] {
  const { cells, marks } = puzzle;
  const size = sizeOf(puzzle.box);
  const used = new Int32Array(3 * size);
  for (let cell = 0; cell < cells.length; cell++) {
    for (const unit of unitsOf(puzzle, cell)) used[unit] = (used[unit] ?? 0) | (1 << valueAt(cells, cell));
  }
  const candidates: Candidate[] = [];
  for (let cell = 0; cell < cells.length; cell++) {
    if (valueAt(cells, cell) > 0) continue;
    const taken = unitsOf(puzzle, cell).reduce((values, unit) => values | (used[unit] ?? 0), 0);
    for (let value = 1; value <= size; value++) {
      const isMarked = marks === undefined || valueAt(marks, cell * size + value - 1) > 0;
      if (isMarked && (taken & (1 << value)) === 0) candidates.push({ cell, value });
    }
  }
  return candidates;
}
