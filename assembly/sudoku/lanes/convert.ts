// Between text and states, eight puzzles at a time. A puzzle's text is 81 bytes; any but "1" to "9" is a blank.
import { ALL_DIGITS, Band, bandOf, CELLS, Digits, LANES, VECTOR } from "./state";

const ONE: i8 = 0x31;
const BLOCK_BYTES = LANES * VECTOR;
/** Text is taken 16 cells at a time. The last stretch overlaps the one before, so that it ends with the text. */
const LAST_STRETCH = CELLS - VECTOR;
const STRETCHES_END = 6 * VECTOR;
const COLUMN_STEP = VECTOR;
const ROW_STEP = 9 * VECTOR;

/** Each cell's digit, as a bit, in each lane. */
const GRID: usize = memory.data(CELLS * VECTOR, 16);
const BLOCK: usize = memory.data(BLOCK_BYTES, 16);
const SPARE_BLOCK: usize = memory.data(BLOCK_BYTES, 16);

function zipLow(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function zipHigh(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

function zip(first: usize, to: usize): void {
  const a = v128.load(first);
  const b = v128.load(first, BLOCK_BYTES / 2);
  v128.store(to, zipLow(a, b));
  v128.store(to, zipHigh(a, b), VECTOR);
}

/**
 * A perfect shuffle of 128 bytes, which rotates the seven bits of each one's position.
 * Three of them turn 8 puzzles of 16 cells into 16 cells of 8 puzzles, and four turn them back.
 */
function riffle(from: usize, to: usize): void {
  inline.always(zip(from, to));
  inline.always(zip(from + VECTOR, to + 2 * VECTOR));
  inline.always(zip(from + 2 * VECTOR, to + 4 * VECTOR));
  inline.always(zip(from + 3 * VECTOR, to + 6 * VECTOR));
}

function textOf(texts: usize, lane: i32): usize {
  return load<usize>(texts + (lane << 2));
}

function readGrid(texts: usize): void {
  const lowBits = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  for (let stretch = 0; stretch < STRETCHES_END; stretch += VECTOR) {
    const first = min(stretch, LAST_STRETCH);
    for (let lane = 0; lane < LANES; lane++) v128.store(lane * VECTOR, v128.load(textOf(texts, lane) + first), BLOCK);
    inline.always(riffle(BLOCK, SPARE_BLOCK));
    inline.always(riffle(SPARE_BLOCK, BLOCK));
    inline.always(riffle(BLOCK, SPARE_BLOCK));
    for (let pair = 0; pair < BLOCK_BYTES; pair += VECTOR) {
      const digits = i8x16.sub(v128.load(pair, SPARE_BLOCK), i8x16.splat(ONE));
      const low = i8x16.swizzle(lowBits, digits);
      const high = i8x16.abs(i8x16.eq(digits, i8x16.splat(8)));
      const cell = first * VECTOR + 2 * pair;
      v128.store(cell, zipLow(low, high), GRID);
      v128.store(cell, zipHigh(low, high), GRID + VECTOR);
    }
  }
}

function cluesOfLine(cell: usize, along: i32): Digits {
  return v128.or(v128.or(v128.load(cell), v128.load(cell + along)), v128.load(cell + 2 * along));
}

/** Closes the routes that would take a clue of box 0 to another line, and turns the band as a sweep does. */
function obeyClues(band: Band, corner: usize, along: i32, between: i32): void {
  const clues0 = inline.always(cluesOfLine(corner, along));
  const clues1 = inline.always(cluesOfLine(corner + between, along));
  const clues2 = inline.always(cluesOfLine(corner + 2 * between, along));
  const line0 = v128.not(v128.or(clues1, clues2));
  const line1 = v128.not(v128.or(clues0, clues2));
  const line2 = v128.not(v128.or(clues0, clues1));
  band.narrowAndTurn(line0, line1, line2);
}

function readBand(band: Band, corner: usize, along: i32, between: i32): void {
  const all = i16x8.splat(ALL_DIGITS);
  band.route012 = band.route021 = band.route102 = band.route120 = band.route201 = band.route210 = all;
  for (let box = 0; box < 3; box++) obeyClues(band, corner + box * 3 * along, along, between);
}

/** `texts` holds the addresses of eight puzzles. */
export function readStates(texts: usize, state: usize): void {
  readGrid(texts);
  for (let third = 0; third < 3; third++) {
    readBand(bandOf(state, third), GRID + third * 3 * ROW_STEP, COLUMN_STEP, ROW_STEP);
    readBand(bandOf(state, 3 + third), GRID + third * 3 * COLUMN_STEP, ROW_STEP, COLUMN_STEP);
  }
}

function fillRow(cell: usize, row: Digits, column0: Digits, column1: Digits, column2: Digits): void {
  v128.store(cell, v128.and(row, column0));
  v128.store(cell, v128.and(row, column1), COLUMN_STEP);
  v128.store(cell, v128.and(row, column2), 2 * COLUMN_STEP);
}

function fillBox(corner: usize, across: Band, down: Band): void {
  const column0 = down.line0;
  const column1 = down.line1;
  const column2 = down.line2;
  fillRow(corner, across.line0, column0, column1, column2);
  fillRow(corner + ROW_STEP, across.line1, column0, column1, column2);
  fillRow(corner + 2 * ROW_STEP, across.line2, column0, column1, column2);
  const all = i16x8.splat(-1);
  across.narrowAndTurn(all, all, all);
  down.narrowAndTurn(all, all, all);
}

/** Writes eight solved states as text, at the addresses in `texts`. */
export function writeStates(state: usize, texts: usize): void {
  for (let across = 0; across < 3; across++) {
    for (let down = 0; down < 3; down++) {
      const corner = GRID + 3 * (across * ROW_STEP + down * COLUMN_STEP);
      fillBox(corner, bandOf(state, across), bandOf(state, 3 + down));
    }
  }
  for (let stretch = 0; stretch < STRETCHES_END; stretch += VECTOR) {
    const first = min(stretch, LAST_STRETCH);
    for (let pair = 0; pair < BLOCK_BYTES; pair += VECTOR) {
      // The bits below a digit's own fit in a byte, and their number names the digit.
      const cell = first * VECTOR + 2 * pair;
      const one = i16x8.splat(1);
      const below = i8x16.narrow_i16x8_u(
        i16x8.sub(v128.load(cell, GRID), one),
        i16x8.sub(v128.load(cell, GRID + VECTOR), one),
      );
      v128.store(pair, i8x16.add(i8x16.popcnt(below), i8x16.splat(ONE)), BLOCK);
    }
    inline.always(riffle(BLOCK, SPARE_BLOCK));
    inline.always(riffle(SPARE_BLOCK, BLOCK));
    inline.always(riffle(BLOCK, SPARE_BLOCK));
    inline.always(riffle(SPARE_BLOCK, BLOCK));
    for (let lane = 0; lane < LANES; lane++) v128.store(textOf(texts, lane) + first, v128.load(lane * VECTOR, BLOCK));
  }
}
