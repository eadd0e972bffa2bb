// The rules of 9×9 Sudoku and the plainest of solvers, to check answers with. Nothing here comes from src/.

const SIZE = 9;
const CELLS = SIZE * SIZE;
const ALL_DIGITS = 0b11_1111_1110;
const CODE_OF_ZERO = "0".charCodeAt(0);

/** The digits that each row, column and box holds, as bits. */
class Units {
  readonly #held: Uint16Array = new Uint16Array(3 * SIZE);

  /** The digits that a cell can take. */
  free(cell: number): number {
    let free = ALL_DIGITS;
    for (const unit of UNITS_OF[cell] ?? []) free &= ~(this.#held[unit] ?? 0);
    return free;
  }

  toggle(cell: number, bit: number): void {
    for (const unit of UNITS_OF[cell] ?? []) this.#held[unit] = (this.#held[unit] ?? 0) ^ bit;
  }

  /** False if two clues clash. */
  fill(grid: string): boolean {
    for (let cell = 0; cell < CELLS; cell++) {
      if (grid[cell] === ".") continue;
      const bit = 1 << (grid.charCodeAt(cell) - CODE_OF_ZERO);
      if (!(this.free(cell) & bit)) return false;
      this.toggle(cell, bit);
    }
    return true;
  }
}

const UNITS_OF: readonly (readonly number[])[] = Array.from({ length: CELLS }, (_, cell) => {
  const [row, column] = [Math.floor(cell / SIZE), cell % SIZE];
  return [row, SIZE + column, 2 * SIZE + 3 * Math.floor(row / 3) + Math.floor(column / 3)];
});

export function solves(solution: string | undefined, puzzle: string): boolean {
  if (solution === undefined || !/^[1-9]{81}$/.test(solution)) return false;
  for (let cell = 0; cell < CELLS; cell++) if (puzzle[cell] !== "." && puzzle[cell] !== solution[cell]) return false;
  return new Units().fill(solution);
}

function bitCount(bits: number): number {
  return bits === 0 ? 0 : 1 + bitCount(bits & (bits - 1));
}

export function countSolutions(puzzle: string, limit: number): number {
  const units = new Units();
  function count(blanks: readonly number[], wanted: number): number {
    if (blanks.length === 0) return 1;
    const choices = blanks.map((cell) => bitCount(units.free(cell)));
    const tightest = choices.indexOf(Math.min(...choices));
    const cell = blanks[tightest] ?? 0;
    let found = 0;
    for (let free = units.free(cell); free !== 0 && found < wanted; free &= free - 1) {
      units.toggle(cell, free & -free);
      found += count(blanks.toSpliced(tightest, 1), wanted - found);
      units.toggle(cell, free & -free);
    }
    return found;
  }
  const blanks = [...Array(CELLS).keys()].filter((cell) => puzzle[cell] === ".");
  return units.fill(puzzle) ? count(blanks, limit) : 0;
}
