// A threat is an empty cell that would complete a four. A move can add threats only on the lines
// through its own cell, so those are looked up instead of scanning the board.
//
// The board is rotated to bring the new stone to the middle. One multiplication then gathers the
// seven cells of a line into a byte, which indexes a table of the cells that they threaten.
import { ACROSS, Cells, FALLING, RISING, UP } from "./board";

const MIDDLE: u64 = 27;
const REACH = 3;

const ACROSS_LINE: Cells = 0x08080808080808;
const RISING_LINE: Cells = 0x40201008040201;
const FALLING_LINE: Cells = 0x01020408102040;
/** A diagonal has one cell in each row, so adding up the columns gathers it. */
const ADD_COLUMNS: u64 = 0x0101010101010101;
/** A row needs a different shift for each column. */
const STAGGER_COLUMNS: u64 = 0x0020408102040800;

const TABLE_BYTES = 128 * 8;
const ACROSS_THREATS = memory.data(TABLE_BYTES, 8);
const RISING_THREATS = memory.data(TABLE_BYTES, 8);
const FALLING_THREATS = memory.data(TABLE_BYTES, 8);

export class Threats {
  /** The cells that complete a four with `move`, which is among `stones`. Some may be filled or off the board. */
  @inline static through(stones: Cells, move: Cells): Cells {
    const turn = ctz(move) - MIDDLE;
    const centred = rotr(stones, turn);
    const sideways =
      load<Cells>(Threats.offset(centred & ACROSS_LINE, STAGGER_COLUMNS), ACROSS_THREATS) |
      load<Cells>(Threats.offset(centred & RISING_LINE, ADD_COLUMNS), RISING_THREATS) |
      load<Cells>(Threats.offset(centred & FALLING_LINE, ADD_COLUMNS), FALLING_THREATS);
    return rotl(sideways, turn) | ((move & (stones << UP) & (stones << (2 * UP))) << UP);
  }

  @inline static offset(line: Cells, gather: u64): usize {
    return usize((line * gather) >> 56) << 3;
  }
}

function tabulate(table: usize, line: Cells, gather: u64, step: u64): void {
  const firstFour: Cells = (1 | (1 << step) | (1 << (2 * step)) | (1 << (3 * step))) << (MIDDLE - REACH * step);
  for (let stones = line; stones != 0; stones = (stones - 1) & line) {
    let threats: Cells = 0;
    for (let slide: u64 = 0; slide <= u64(REACH); slide++) {
      const missing = (firstFour << (slide * step)) & ~stones;
      if (popcnt(missing) == 1) threats |= missing;
    }
    store<Cells>(table + Threats.offset(stones, gather), threats);
  }
}

tabulate(ACROSS_THREATS, ACROSS_LINE, STAGGER_COLUMNS, ACROSS);
tabulate(RISING_THREATS, RISING_LINE, ADD_COLUMNS, RISING);
tabulate(FALLING_THREATS, FALLING_LINE, ADD_COLUMNS, FALLING);
