// Seeded 9×9 puzzles. An engine is asked only whether a puzzle has one solution, so they stay the same when it changes.
import { Random } from "../../src/random.js";
import { solving } from "../../src/sudoku/answer.js";
import { Engines } from "../../src/sudoku/engines.js";
import {
  BLANK,
  boxOf,
  CLASSIC_BOX,
  CLASSIC_CELLS,
  classicPuzzle,
  valueAt,
  withValue,
} from "../../src/sudoku/puzzle.js";
import { candidatesOf } from "../../src/sudoku/rules.js";
import { shuffleGrid } from "../../src/sudoku/shuffle.js";

const SIZE = 9;
const CELLS: readonly number[] = [...Array(CLASSIC_CELLS).keys()];
const VALUES: readonly number[] = CELLS.slice(1, SIZE + 1);
const EMPTY: string = BLANK.repeat(CLASSIC_CELLS);
/** How many different puzzles a set has. The rest are those under Sudoku's symmetries. */
const ORIGINALS = 64;
const CLIMBS = 4;
const STEPS_PER_CLIMB = 150;

const PEERS: readonly number[][] = CELLS.map((cell) => {
  const unitsOf = (it: number): number[] => [
    Math.floor(it / SIZE),
    it % SIZE,
    boxOf(CLASSIC_BOX, Math.floor(it / SIZE), it % SIZE),
  ];
  return CELLS.filter((other) => other !== cell && unitsOf(cell).some((unit, kind) => unit === unitsOf(other)[kind]));
});

const engines = new Engines();

function allows(cells: string, cell: number, value: number): boolean {
  return PEERS[cell]?.every((peer) => valueAt(cells, peer) !== value) ?? false;
}

function fullGrid(random: Random, cells: string = EMPTY, cell = 0): string | undefined {
  if (cell === CLASSIC_CELLS) return cells;
  for (const value of random.shuffled(VALUES)) {
    const grid = allows(cells, cell, value) && fullGrid(random, withValue(cells, cell, value), cell + 1);
    if (grid) return grid;
  }
  return undefined;
}

function proper(puzzles: readonly string[]): string[] {
  const outcomes = engines.searchAll(puzzles.map(classicPuzzle), solving(false));
  return puzzles.filter((_, index) => outcomes[index]?.count === 1);
}

function cluesOf(cells: string): number[] {
  return CELLS.filter((cell) => valueAt(cells, cell) > 0);
}

/** Takes clues away while the solution stays unique, down to `fewest`. */
function thinned(cells: string, random: Random, fewest = 0): string {
  let clues = cluesOf(cells).length;
  for (const cell of random.shuffled(cluesOf(cells))) {
    const [thinner] = clues > fewest ? proper([withValue(cells, cell, 0)]) : [];
    if (thinner) [cells, clues] = [thinner, clues - 1];
  }
  return cells;
}

/** `count` puzzles: the given ones in turn, each under a random symmetry. */
export function shuffledSudokus(puzzles: readonly string[], count: number, seed: number): string[] {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, index) => shuffleGrid(puzzles[index % puzzles.length] ?? EMPTY, random));
}

/** Proper puzzles with this many clues, or with none to spare. At 34 they are as easy as a newspaper's. */
export function properSudokus(count: number, seed: number, clues = 0): string[] {
  const random = new Random(seed);
  const originals = Array.from({ length: Math.min(count, ORIGINALS) }, () =>
    thinned(fullGrid(random) ?? EMPTY, random, clues),
  );
  return shuffledSudokus(originals, count, seed);
}

/** How much choice is left once every digit with one place in a unit, and every cell with one digit, is filled. */
function openness(cells: string): number {
  const places = new Map<number, number[]>();
  const candidates = candidatesOf(classicPuzzle(cells));
  for (const [index, { cell, value }] of candidates.entries()) {
    const [row, column] = [Math.floor(cell / SIZE), cell % SIZE];
    const units = [row, SIZE + column, 2 * SIZE + boxOf(CLASSIC_BOX, row, column)];
    for (const key of [-1 - cell, ...units.map((unit) => unit * SIZE + value)]) {
      if (!places.get(key)?.push(index)) places.set(key, [index]);
    }
  }
  const choices = [...places.values()];
  const forced = choices.flatMap((choice) => (choice.length === 1 ? (candidates[choice[0] ?? 0] ?? []) : []));
  if (forced.length > 0) return openness(forced.reduce((grid, { cell, value }) => withValue(grid, cell, value), cells));
  // A choice of two is a foothold for any solver.
  return choices.reduce((sum, { length }) => sum + (length === 2 ? -1 : 1), 0);
}

/** The proper puzzles that have one of a few clues changed or moved. */
function neighbours(cells: string, random: Random): string[] {
  const bare = random
    .shuffled(cluesOf(cells))
    .slice(0, 3)
    .map((cell) => withValue(cells, cell, 0));
  return proper(
    bare.flatMap((grid) => candidatesOf(classicPuzzle(grid)).map(({ cell, value }) => withValue(grid, cell, value))),
  );
}

/** Proper puzzles that need many guesses, found by climbing from ordinary ones. It takes about a second. */
export function hardSudokus(count: number, seed: number): string[] {
  const random = new Random(seed);
  const summits = properSudokus(CLIMBS, seed).map((start) => {
    let best = { cells: start, height: openness(start) };
    for (let step = 0; step < STEPS_PER_CLIMB; step++) {
      for (const cells of neighbours(best.cells, random)) {
        const height = cells === best.cells ? Number.NEGATIVE_INFINITY : openness(cells);
        if (height >= best.height) best = { cells, height };
      }
    }
    return best.cells;
  });
  return shuffledSudokus(summits, count, seed);
}

/** Grids of 8 to 24 random clues that don't clash. Most have many solutions, and some have none. */
export function sparseSudokus(count: number, seed: number): string[] {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    let cells = EMPTY;
    for (let clues = 8 + random.below(17); clues > 0; ) {
      const [cell, value] = [random.below(CLASSIC_CELLS), random.pick(VALUES)];
      if (valueAt(cells, cell) === 0 && allows(cells, cell, value))
        [cells, clues] = [withValue(cells, cell, value), clues - 1];
    }
    return cells;
  });
}

/** The given puzzles, each with one clue changed or added that clashes with no other. Most have no solution. */
export function mistypedSudokus(puzzles: readonly string[], count: number, seed: number): string[] {
  const random = new Random(seed);
  return shuffledSudokus(puzzles, count, seed).map((cells) => {
    for (;;) {
      const [cell, value] = [random.below(CLASSIC_CELLS), random.pick(VALUES)];
      if (valueAt(cells, cell) !== value && allows(cells, cell, value)) return withValue(cells, cell, value);
    }
  });
}
