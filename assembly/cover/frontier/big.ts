// Counts of any size. A count below 2⁶³ is its own value. A larger one is 2⁶³ plus its place in a
// ring of numerals, so the memo's entries all have one size, and old numerals expire by themselves.
//
// A numeral is a u32 length and then that many u32 digits, lowest first.
import { allocate } from "../../shared/arena";
import { Tally } from "../exchange";

export type Count = u64;

const BIG: u64 = 1 << 63;
const RING_BYTES: u64 = 128 << 20;
/** A problem has at most 2 to the power of its options covers. */
const LONGEST_NUMERAL: u64 = 2 << 20;
const SMALL_NUMERAL: usize = memory.data(12);

let ring: usize = 0;
let ringWritten: u64 = 0;
/** The sums of the open levels that have outgrown a word. Only the deepest ever grows, so they form a stack. */
let sums: usize = 0;
let sumsCapacity: usize = 0;
let sumsTop: usize = 0;

export function isBig(count: Count): bool {
  return i64(count) < 0;
}

export function hasExpired(count: Count): bool {
  return isBig(count) && ringWritten - (count - BIG) > RING_BYTES - LONGEST_NUMERAL;
}

export function forgetNumerals(): void {
  ring = sumsCapacity = 0;
}

export function clearSums(): void {
  // No sum stands at 0, so that 0 can mean none.
  sumsTop = 4;
}

function bytesOf(numeral: usize): usize {
  return 4 + (load<usize>(numeral) << 2);
}

/** Good until the next call. */
export function numeralOf(count: Count): usize {
  if (isBig(count)) return ring + usize((count - BIG) % RING_BYTES);
  store<u32>(SMALL_NUMERAL, 2);
  store<u64>(SMALL_NUMERAL, count, 4);
  return SMALL_NUMERAL;
}

function makeRoomForSums(end: usize): void {
  if (end <= sumsCapacity) return;
  const larger = allocate(2 * u64(end));
  if (sumsCapacity != 0) memory.copy(larger, sums, sumsTop);
  sums = larger;
  sumsCapacity = 2 * end;
}

/** Adds to the deepest sum, or to a new one if `sum` is 0. Returns the sum. */
export function addToSum(sum: usize, count: Count): usize {
  const addend = numeralOf(count);
  const addendLength = load<usize>(addend);
  const oldLength: usize = sum == 0 ? 0 : load<usize>(sums + sum);
  const start = sum == 0 ? sumsTop : sum;
  let length = max(oldLength, addendLength);
  makeRoomForSums(start + 8 + (length << 2));
  let carry: u64 = 0;
  for (let digit: usize = 0; digit < length; digit++) {
    const place = sums + start + (digit << 2);
    if (digit < oldLength) carry += u64(load<u32>(place, 4));
    if (digit < addendLength) carry += u64(load<u32>(addend + (digit << 2), 4));
    store<u32>(place, u32(carry), 4);
    carry >>= 32;
  }
  if (carry != 0) store<u32>(sums + start + (length++ << 2), u32(carry), 4);
  store<usize>(sums + start, length);
  sumsTop = start + 4 + (length << 2);
  Tally.work += 20 + 2 * i64(length);
  return start;
}

/** Takes the deepest sum off the stack. */
export function finishSum(sum: usize): Count {
  if (ring == 0) ring = allocate(RING_BYTES + LONGEST_NUMERAL);
  const count = BIG + ringWritten;
  const bytes = bytesOf(sums + sum);
  // A numeral may run past the end of the ring, into the spare room after it.
  memory.copy(numeralOf(count), sums + sum, bytes);
  ringWritten += u64(bytes);
  sumsTop = sum;
  return count;
}
