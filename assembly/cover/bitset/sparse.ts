// The sparse way to take a step, for problems with many items, short columns and no bounds.
//
// There a scan of every column is mostly wasted, since an option kills only a few others. So each level
// keeps a byte for each primary item with its number of live options, and pays only for the options that die.
// Forced moves are made in place, with no level of their own.
import { allocate } from "../../shared/arena";
import { columnSize } from "../columns";
import { Tally } from "../exchange";
import * as problem from "../problem";
import { clearBit, fill, hasBit, lowestBit } from "./bits";
import { firstSlot, optionIn } from "./catalog";
import { clashesOf } from "./clashes";
import { columnOf, DENSE_BYTES, Frame, needyBytes, PIECE_BYTES, Piece } from "./frame";
import { countLiveOptions, DEAD, NO_NEEDY_ITEM, Verdict } from "./scan";

/** Added to the size of a covered item, which so never looks small. */
const COVERED: u8 = 128;
const MOVE_WORK: i32 = 30;
const STARVED: usize = 0;

/** A stack of the options that forced moves have taken along the current path. */
export class Forced {
  static bottom: usize = 0;
  static top: usize = 0;
}

export let isSparse = false;
/** The size of a level's sizes, in whole pairs of vectors. */
export let sizesBytes: usize = 0;
/** Items that are down to one option. */
let queue: usize = 0;
/** The pieces of the options that one move has killed. */
let killed: usize = 0;

/** Returns false if the problem does not allow the sparse way. */
export function reserveSparse(optionBytes: usize): bool {
  for (let item = 0; item < problem.primaryCount; item++) {
    if (columnSize(item) >= i32(COVERED) || problem.lowerOf(item) != 1 || problem.upperOf(item) != 1) return false;
  }
  isSparse = true;
  sizesBytes = usize(problem.primaryCount + 32) & ~31;
  Forced.bottom = allocate(u64(problem.primaryCount) << 2);
  queue = allocate(u64(problem.primaryCount + 1) << 2);
  killed = allocate(u64((optionBytes >> 3) + 1) * PIECE_BYTES);
  return true;
}

/** Takes an option, and leaves the sizes alone. Returns the end of `killed`. */
export function takeSparsely(frame: Frame, index: i32, state: usize): usize {
  const taken = optionIn(frame.options, index);
  for (let slot = firstSlot(taken), end = taken.secondary; slot < end; slot += 4) {
    inline.always(clearBit(state, load<i32>(slot)));
  }
  const live = state + needyBytes();
  const clashes = inline.always(clashesOf(frame, index));
  const clashesEnd = load<usize>(clashes);
  let killedEnd = killed;
  // This loop and the next have no branch in them, since the processor could predict none.
  for (let place = clashes + PIECE_BYTES; place < clashesEnd; place += PIECE_BYTES) {
    const at = changetype<Piece>(place).at;
    const before = load<u64>(live + at);
    const dying = before & changetype<Piece>(place).bits;
    store<u64>(live + at, before ^ dying);
    changetype<Piece>(killedEnd).bits = dying;
    changetype<Piece>(killedEnd).at = at;
    killedEnd += usize(dying != 0) * PIECE_BYTES;
  }
  Tally.work += MOVE_WORK + i32((clashesEnd - clashes) / PIECE_BYTES);
  return killedEnd;
}

/** Takes an option, and shrinks the items of those that it kills. Returns the new end of the queue, or STARVED. */
function move(frame: Frame, index: i32, state: usize, sizes: usize, queueEnd: usize): usize {
  const options = frame.options;
  const taken = optionIn(options, index);
  for (let slot = firstSlot(taken), end = taken.secondary; slot < end; slot += 4) {
    const size = sizes + load<usize>(slot);
    store<u8>(size, load<u8>(size) | COVERED);
  }
  const killedEnd = inline.always(takeSparsely(frame, index, state));
  let least: u32 = 1;
  let deaths = 0;
  for (let place = killed; place < killedEnd; deaths++) {
    const piece = changetype<Piece>(place);
    const bits = piece.bits;
    const option = optionIn(options, lowestBit(piece.at, bits));
    piece.bits = bits & (bits - 1);
    place += usize((bits & (bits - 1)) == 0) * PIECE_BYTES;
    for (let slot = firstSlot(option), end = option.secondary; slot < end; slot += 4) {
      const item = load<usize>(slot);
      const size = u32(load<u8>(sizes + item)) - 1;
      store<u8>(sizes + item, size);
      store<usize>(queueEnd, item);
      queueEnd += usize(size == 1) << 2;
      least = min(least, size);
    }
  }
  Tally.work += deaths * (2 + i32((taken.secondary - firstSlot(taken)) >> 2));
  return least == 0 ? STARVED : queueEnd;
}

export function measureSizes(frame: Frame, state: usize, sizes: usize): void {
  fill(sizes, sizesBytes, i8(COVERED));
  for (let item = 0; item < problem.primaryCount; item++) {
    if (hasBit(state, item)) store<u8>(sizes + usize(item), countLiveOptions(frame, item, state + needyBytes()));
  }
  Tally.work += problem.primaryCount * frame.itemWork;
}

function onlyOptionOf(frame: Frame, item: i32, live: usize): i32 {
  let found = 0;
  if (frame.bytes <= DENSE_BYTES) {
    const column = columnOf(frame, item);
    for (let at: usize = 0; at < frame.bytes; at += 8) {
      const word = load<u64>(column + at) & load<u64>(live + at);
      found = select<i32>(lowestBit(at, word), found, word != 0);
    }
    return found;
  }
  const span = frame.spans + (usize(item) << 3);
  for (let place = load<usize>(span), end = load<usize>(span, 4); place < end; place += PIECE_BYTES) {
    const piece = changetype<Piece>(place);
    const word = piece.bits & load<u64>(live + piece.at);
    found = select<i32>(lowestBit(piece.at, word), found, word != 0);
  }
  return found;
}

/** Returns the end of the queue. */
function queueAllSingles(sizes: usize): usize {
  let end = queue;
  for (let item: usize = 0; item < usize(problem.primaryCount); item++) {
    store<usize>(end, item);
    end += usize(load<u8>(sizes + item) == 1) << 2;
  }
  return end;
}

function smallestItem(sizes: usize): Verdict {
  let least = i8x16.splat(i8(COVERED));
  for (let at = sizes, end = sizes + sizesBytes; at < end; at += 32) {
    least = i8x16.min_u(least, i8x16.min_u(v128.load(at), v128.load(at, 16)));
  }
  Tally.work += 10 + i32(sizesBytes >> 4);
  if (i8x16.bitmask(least) == 0xffff) return NO_NEEDY_ITEM;
  let size: i8 = 0;
  while (!v128.any_true(i8x16.eq(least, i8x16.splat(size)))) size++;
  if (size == 0) return DEAD;
  const wanted = i8x16.splat(size);
  let at = sizes;
  while (!v128.any_true(i8x16.eq(v128.load(at), wanted))) at += 16;
  return (u64(size) << 32) | u64(i32(at - sizes) + ctz(i8x16.bitmask(i8x16.eq(v128.load(at), wanted))));
}

/** Takes an option, or none if `index` is negative, and then every move that is forced. */
export function propagate(frame: Frame, index: i32, state: usize, sizes: usize): Verdict {
  let end = index < 0 ? queueAllSingles(sizes) : move(frame, index, state, sizes, queue);
  for (let head = queue; head < end; head += 4) {
    const item = load<i32>(head);
    if (load<u8>(sizes + usize(item)) != 1) continue;
    const forced = inline.always(onlyOptionOf(frame, item, state + needyBytes()));
    store<i32>(Forced.top, optionIn(frame.options, forced).id);
    Forced.top += 4;
    Tally.nodes++;
    end = move(frame, forced, state, sizes, end);
  }
  return end == STARVED ? DEAD : smallestItem(sizes);
}
