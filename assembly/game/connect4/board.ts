// A set of cells is a u64 with a byte for each column. The two spare bits of a byte, and the
// spare eighth byte, stay empty, so that no line of stones runs on from one edge to another.
//
//     row 6 │ 5 13 21 29 37 45 53
//     row 5 │ 4 12 20 28 36 44 52
//     row 4 │ 3 11 19 27 35 43 51
//     row 3 │ 2 10 18 26 34 42 50
//     row 2 │ 1  9 17 25 33 41 49
//     row 1 │ 0  8 16 24 32 40 48

export type Cells = u64;
/** For the side to move: 0 for a draw, 22 minus the winner's stones for a win, the negative of that for a loss. */
export type Score = i32;

/** Beyond every score. It stands for a score that is not known yet. */
export const UNSETTLED: Score = 31;

export const CELL_COUNT = 42;
export const BOTTOM_ROW: Cells = 0x01010101010101;
export const BOARD: Cells = BOTTOM_ROW * 0b111111;
export const ODD_ROWS: Cells = BOTTOM_ROW * 0b010101;
export const EVEN_ROWS: Cells = BOTTOM_ROW * 0b101010;
/** Carries and borrows stop at these bits, so that one sum works on each column by itself. */
const GUARD_ROW: Cells = BOTTOM_ROW << 7;

/** The distance in bits from one cell of a line to the next. */
export const UP: u64 = 1;
export const FALLING: u64 = 7;
export const ACROSS: u64 = 8;
export const RISING: u64 = 9;

export class Board {
  @inline static playable(filled: Cells): Cells {
    return (filled + BOTTOM_ROW) & BOARD;
  }

  @inline static lowest(cells: Cells): Cells {
    return cells & (0 - cells);
  }

  @inline static hasSeveral(cells: Cells): bool {
    return (cells & (cells - 1)) != 0;
  }

  /** Every cell of the columns that hold one of `cells`, and some spare bits. */
  @inline static columnsOf(cells: Cells): Cells {
    const guards = (cells + (GUARD_ROW - BOTTOM_ROW)) & GUARD_ROW;
    return guards - (guards >> 7);
  }

  /** The cells that have one of `cells` somewhere below them, and some spare bits. */
  @inline static above(cells: Cells): Cells {
    return (GUARD_ROW - cells) ^ cells;
  }

  /** The first cell of each four in a row that `cells` hold in one direction. */
  @inline static fours(cells: Cells, step: u64): Cells {
    const pairs = cells & (cells >> step);
    return pairs & (pairs >> (2 * step));
  }

  @inline static mirrored(cells: Cells): Cells {
    return bswap<u64>(cells) >> ACROSS;
  }

  /** The score of the player who wins with the game's `stone`th stone. */
  @inline static winWith(stone: i32): Score {
    return (CELL_COUNT + 2 - stone) >> 1;
  }
}
