// Where each item stands in the state, which is one long run of bits:
//
//     one bit for each station │ the fields of the other items, in the order that they are first touched
//
// An item that is used at most once and has a station is that station's bit, so the search finds its
// next station as the next 0. Any other item has a field within one byte: a count of its uses, or its colour.
import { allocateZeroed } from "../../shared/arena";
import { columnSize, shadeCount, shadeOf } from "../columns";
import * as problem from "../problem";

@unmanaged
export class Field {
  /** The options of the block being built that have this item. */
  users: u64;
  /** Its lowest bit in the state. */
  start: i32;
  /** In bits. 0 for an item that constrains nothing. */
  width: i32;
  /** The last station that looks at it. */
  lastStation: i32;
  /** Its options at stations after the one being built. */
  optionsAhead: i32;
  /** A station before the one being built may have changed it. */
  isLive: bool;
}

const FIELD_BYTES: usize = 32;
export const WIDEST_FIELD: i32 = 8;

let fields: usize = 0;

export function fieldOf(item: i32): Field {
  return changetype<Field>(fields + usize(item) * FIELD_BYTES);
}

export function isCounted(item: i32): bool {
  return problem.upperOf(item) > 1;
}

export function widthOf(item: i32): i32 {
  if (item >= problem.primaryCount) return columnSize(item) < 2 ? 0 : 32 - clz(shadeCount(item) + 1);
  if (!isCounted(item)) return 1;
  if (problem.lowerOf(item) == 0 && problem.upperOf(item) >= columnSize(item)) return 0;
  return 32 - clz(max(1, min(problem.upperOf(item), columnSize(item))));
}

export function reserveFields(): void {
  fields = allocateZeroed(u64(problem.itemCount) * FIELD_BYTES);
  for (let item = 0; item < problem.itemCount; item++) {
    const field = fieldOf(item);
    field.start = -1;
    field.width = widthOf(item);
    field.optionsAhead = columnSize(item);
  }
}

/** Gives a field the first place from `free` on that keeps it within a byte, and returns its end. */
export function placeField(field: Field, free: i32): i32 {
  field.start = (free & 7) + field.width > 8 ? (free + 7) & ~7 : free;
  return field.start + field.width;
}

export function wordIndexOf(field: Field): i32 {
  return field.start >> 6;
}

export function bitsInWord(field: Field): u64 {
  return ((u64(1) << u64(field.width)) - 1) << u64(field.start);
}

/** What an entry puts in its item's field: one use, or 1 + its colour. So an uncoloured use is 1 too. */
export function markOf(entry: i32): i32 {
  return 1 + shadeOf(entry);
}
