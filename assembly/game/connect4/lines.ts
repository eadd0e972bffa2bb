// A line is four cells in a row that could make a win. A set of lines is a u64 with a bit for each of
// the 48 that are not vertical. Vertical lines are left out because they can always be blocked in time.
import { ACROSS, BOARD, Board, Cells, FALLING, RISING } from "./board";

export type Lines = u64;

export const ALL_LINES: Lines = (1 << 48) - 1;

const LINES_BY_CELL = memory.data(64 * sizeof<Lines>(), 8);

export class Line {
  /** The lines through one cell: none, if it is a spare bit. */
  @inline static through(cell: Cells): Lines {
    return load<Lines>(usize(ctz(cell)) * sizeof<Lines>(), LINES_BY_CELL);
  }
}

let nextLine: Lines = 1;

function numberLines(step: u64): void {
  for (let starts = Board.fours(BOARD, step); starts != 0; starts &= starts - 1) {
    for (let along: u64 = 0; along < 4; along++) {
      const entry = LINES_BY_CELL + usize(ctz(starts) + along * step) * sizeof<Lines>();
      store<Lines>(entry, load<Lines>(entry) | nextLine);
    }
    nextLine <<= 1;
  }
}

numberLines(ACROSS);
numberLines(RISING);
numberLines(FALLING);
