// The fast path for leaves: 64 bytes that hold only white space and whole numbers of up to 15 digits.
// As in simdjson (Langdale and Lemire, 2019), bit masks of the bytes find and check all the tokens at once.
//
//   text     -12 345  6 78
//   digits   0110111001011
//   firsts   0100100001010     the first digit of each number
//   ends     0001000100100     the space after it. 78 has none yet, and waits for the next block
import { CELL_BYTES, claimLeaves } from "./nodes";
import { MINUS, ZERO } from "./number";
import { BLOCK_BYTES } from "./window";

/** Sixteen bytes from offset n keep the values of the last n digits of a vector, and clear the rest. */
const DIGIT_MASKS: usize = memory.data<u64>([0, 0, 0x0f0f0f0f0f0f0f0f, 0x0f0f0f0f0f0f0f0f]);
/** Weights that join twos into fours: for a positive number, and then for a negative one. */
const SIGNED_HUNDREDS: usize = memory.data<i16>([100, 1, -100, -1]);
/** V8 rebuilds a constant vector at each use. One that is loaded stays in a register. */
const WEIGHTS: usize = memory.data<i16>([(10 << 8) + 1, (10 << 8) + 1, 10_000, 1]);
const HUNDRED_MILLION: usize = memory.data<f64>([1e8]);

function bitsOf(lanes: v128, offset: usize): u64 {
  return u64(u32(i8x16.bitmask(lanes))) << offset;
}

function isInRange(bytes: v128, lowest: i8, highest: i8): v128 {
  return i8x16.gt_s(i8x16.add(bytes, i8x16.splat(127 - highest)), i8x16.splat(126 - highest + lowest));
}

function spacesIn(bytes: v128): v128 {
  return v128.or(i8x16.eq(bytes, i8x16.splat(0x20)), inline.always(isInRange(bytes, 0x09, 0x0d)));
}

function digitsIn(bytes: v128): v128 {
  return inline.always(isInRange(bytes, i8(ZERO), i8(ZERO + 9)));
}

function minusesIn(bytes: v128): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(MINUS)));
}

/** A bit for each lane of four vectors. */
function bitsOfBlock(a: v128, b: v128, c: v128, d: v128): u64 {
  return bitsOf(a, 0) | bitsOf(b, 16) | bitsOf(c, 32) | bitsOf(d, 48);
}

function hasRunOfSixteen(bits: u64): bool {
  const twos = bits & (bits >> 1);
  const fours = twos & (twos >> 2);
  const eights = fours & (fours >> 4);
  return (eights & (eights >> 8)) != 0;
}

/** The first number that is left in a block, as four signed groups of four digits. */
function groupsOfFour(block: usize, firsts: u64, ends: u64, byTen: v128): v128 {
  const first = block + usize(ctz(firsts));
  const end = block + usize(ctz(ends));
  const ones = v128.and(v128.load(end - 16), v128.load(end - first, DIGIT_MASKS));
  const twos = i16x8.shr_u(i16x8.mul(ones, byTen), 8);
  return i32x4.dot_i16x8_s(twos, v128.load32_splat(4 * usize(load<u8>(first - 1) == MINUS), SIGNED_HUNDREDS));
}

/** Two numbers as f64, which holds 15 digits exactly. */
function joinGroups(one: v128, other: v128, byTenThousand: v128, byHundredMillion: v128): v128 {
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(one, other), byTenThousand);
  const highs = f64x2.convert_low_i32x4_s(v128.shuffle<i32>(eights, eights, 0, 2, 0, 2));
  const lows = f64x2.convert_low_i32x4_s(v128.shuffle<i32>(eights, eights, 1, 3, 1, 3));
  return f64x2.add(f64x2.mul(highs, byHundredMillion), lows);
}

/** Adds leaves from `start`, which is not inside a token. Returns the first block that is not plain, or the end. */
export function readWholeNumbers(start: usize, limit: usize): usize {
  const byTen = v128.load32_splat(WEIGHTS);
  const byTenThousand = v128.load32_splat(WEIGHTS, 4);
  const byHundredMillion = v128.load64_splat(HUNDRED_MILLION);
  const firstCell = claimLeaves(0);
  let cell = firstCell;
  let block = start;
  while (block < limit) {
    // 1. Classify the bytes.
    const a = v128.load(block);
    const b = v128.load(block, 16);
    const c = v128.load(block, 32);
    const d = v128.load(block, 48);
    const spaces = inline.always(bitsOfBlock(spacesIn(a), spacesIn(b), spacesIn(c), spacesIn(d)));
    const digits = inline.always(bitsOfBlock(digitsIn(a), digitsIn(b), digitsIn(c), digitsIn(d)));
    const minuses = inline.always(bitsOfBlock(minusesIn(a), minusesIn(b), minusesIn(c), minusesIn(d)));

    // 2. Check every token that ends in the block.
    if (spaces == 0) break;
    const upToLastSpace = u64.MAX_VALUE >> clz(spaces);
    const signs = minuses & ((spaces << 1) | 1) & (digits >> 1);
    if ((upToLastSpace & ~(spaces | digits | signs)) != 0 || inline.always(hasRunOfSixteen(digits))) break;

    // 3. Convert them two at a time. An odd one out leaves rubbish in the next cell, which is not claimed.
    let firsts = digits & ~(digits << 1);
    let ends = spaces & (digits << 1);
    let pair = cell;
    cell += usize(popcnt(ends)) * CELL_BYTES;
    for (; ends != 0; pair += 2 * CELL_BYTES) {
      const one = inline.always(groupsOfFour(block, firsts, ends, byTen));
      firsts &= firsts - 1;
      ends &= ends - 1;
      const other = inline.always(groupsOfFour(block, firsts, ends, byTen));
      firsts &= firsts - 1;
      ends &= ends - 1;
      v128.store(pair, inline.always(joinGroups(one, other, byTenThousand, byHundredMillion)));
    }
    block += BLOCK_BYTES - usize(clz(spaces));
  }
  claimLeaves(u32((cell - firstCell) / CELL_BYTES));
  return block;
}
