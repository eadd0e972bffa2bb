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
/** Multipliers that join neighbouring lanes. V8 would rebuild a constant vector at each use, so they are loaded. */
const JOINERS: usize = memory.data<u32>([(10 << 8) * 0x10001 + 0x10001, 0x10000 + 100, 0x10000 + 10000]);

function bitsOf(lanes: v128, offset: usize): u64 {
  return u64(u32(i8x16.bitmask(lanes))) << offset;
}

function isInRange(bytes: v128, lowest: i8, highest: i8): v128 {
  return i8x16.gt_s(i8x16.add(bytes, i8x16.splat(127 - highest)), i8x16.splat(126 - highest + lowest));
}

function hasRunOfSixteen(bits: u64): bool {
  const twos = bits & (bits >> 1);
  const fours = twos & (twos >> 2);
  const eights = fours & (fours >> 4);
  return (eights & (eights >> 8)) != 0;
}

/** The `length` digits before `end`, joined into twos, fours and eights. */
function valueOfDigits(end: usize, length: usize, byTen: v128, byHundred: v128, byTenThousand: v128): i64 {
  const ones = v128.and(v128.load(end - 16), v128.load(length, DIGIT_MASKS));
  const twos = i16x8.shr_u(i16x8.mul(ones, byTen), 8);
  const fours = i32x4.dot_i16x8_s(twos, byHundred);
  const eights = u64(i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), byTenThousand), 0));
  return i64((eights & 0xffffffff) * 100_000_000 + (eights >> 32));
}

/** Adds leaves from `start`, which is not inside a token. Returns the first block that is not plain, or the end. */
export function readWholeNumbers(start: usize, limit: usize): usize {
  const byTen = v128.load32_splat(JOINERS);
  const byHundred = v128.load32_splat(JOINERS, 4);
  const byTenThousand = v128.load32_splat(JOINERS, 8);
  let block = start;
  while (block < limit) {
    let spaces: u64 = 0;
    let digits: u64 = 0;
    let minuses: u64 = 0;
    for (let offset: usize = 0; offset < BLOCK_BYTES; offset += 16) {
      const bytes = v128.load(block + offset);
      spaces |= bitsOf(v128.or(i8x16.eq(bytes, i8x16.splat(0x20)), inline.always(isInRange(bytes, 9, 13))), offset);
      digits |= bitsOf(inline.always(isInRange(bytes, i8(ZERO), i8(ZERO + 9))), offset);
      minuses |= bitsOf(i8x16.eq(bytes, i8x16.splat(i8(MINUS))), offset);
    }
    if (spaces == 0) break;
    const upToLastSpace = u64.MAX_VALUE >> clz(spaces);
    const signs = minuses & ((spaces << 1) | 1) & (digits >> 1);
    if ((upToLastSpace & ~(spaces | digits | signs)) != 0 || inline.always(hasRunOfSixteen(digits))) break;

    let firsts = digits & ~(digits << 1);
    let ends = spaces & (digits << 1);
    for (let cell = inline.always(claimLeaves(u32(popcnt(ends)))); ends != 0; cell += CELL_BYTES) {
      const first = block + usize(ctz(firsts));
      const end = block + usize(ctz(ends));
      const size = inline.always(valueOfDigits(end, end - first, byTen, byHundred, byTenThousand));
      store<f64>(cell, f64(select<i64>(-size, size, load<u8>(first - 1) == MINUS)));
      firsts &= firsts - 1;
      ends &= ends - 1;
    }
    block += BLOCK_BYTES - usize(clz(spaces));
  }
  return block;
}
