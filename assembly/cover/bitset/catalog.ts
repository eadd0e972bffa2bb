// The options, laid out for building bit sets from them.
//
// Each item has a slot, and so has each colour of each item. A slot's column is the set of options
// that have it. An option then clashes with: column(item) minus column(item in this colour).
import { allocate } from "../../shared/arena";
import { firstPlace, optionAt, shadeCount, shadeOf } from "../columns";
import { addTo, intAt, newInts, setInt } from "../ints";
import * as problem from "../problem";

/**
 * Followed in memory by its slots, as u32s:
 *
 *     plain primary items │ plain secondary items │ item, colour, item, colour… │ counted items
 *                         ▲ secondary             ▲ colored                     ▲ counted       ▲ end
 *
 * A plain item is used at most once. A counted item has an upper bound above 1.
 */
@unmanaged
export class Option {
  /** Its number in the problem. */
  id: i32;
  secondary: usize;
  colored: usize;
  counted: usize;
  end: usize;
}

export let slotCount: i32 = 0;
/** The usable options, sorted by lowest item so that a column's bits lie in few words. */
export let sortedOptions: usize = 0;
export let sortedCount: i32 = 0;
/** For each option of the problem, 1 + its place among the sorted ones, or 0. */
export let ranks: usize = 0;
export let meanSlots: i32 = 0;

let firstColorSlots: usize = 0;
let free: usize = 0;

export function firstSlot(option: Option): usize {
  return changetype<usize>(option) + offsetof<Option>();
}

export function optionIn(list: usize, index: i32): Option {
  return load<Option>(list + (usize(index) << 2));
}

function push(slot: i32): void {
  store<i32>(free, slot);
  free += 4;
}

function addOption(id: i32): void {
  const option = changetype<Option>(free);
  const first = problem.firstEntry(id);
  const end = problem.firstEntry(id + 1);
  option.id = id;
  free = firstSlot(option);
  for (let entry = first; entry < end; entry++) {
    const item = problem.itemOf(entry);
    if (item < problem.primaryCount && problem.upperOf(item) == 1) push(item);
  }
  option.secondary = free;
  for (let entry = first; entry < end; entry++) {
    if (problem.itemOf(entry) >= problem.primaryCount && shadeOf(entry) == 0) push(problem.itemOf(entry));
  }
  option.colored = free;
  for (let entry = first; entry < end; entry++) {
    if (shadeOf(entry) == 0) continue;
    push(problem.itemOf(entry));
    push(intAt(firstColorSlots, problem.itemOf(entry)) + shadeOf(entry) - 1);
  }
  option.counted = free;
  for (let entry = first; entry < end; entry++) {
    if (problem.upperOf(problem.itemOf(entry)) > 1) push(problem.itemOf(entry));
  }
  option.end = free;
  setInt(sortedOptions, sortedCount++, changetype<i32>(option));
  addTo(ranks, id, sortedCount);
}

export function numberSlots(): void {
  firstColorSlots = newInts(problem.itemCount);
  slotCount = problem.itemCount;
  for (let item = problem.primaryCount; item < problem.itemCount; item++) {
    setInt(firstColorSlots, item, slotCount);
    slotCount += shadeCount(item);
  }
}

export function buildCatalog(): void {
  sortedOptions = newInts(problem.optionCount);
  ranks = newInts(problem.optionCount);
  sortedCount = 0;
  const start = allocate(u64(problem.optionCount) * offsetof<Option>() + u64(problem.entryCount) * 8);
  free = start;
  for (let place = 0; place < firstPlace(problem.primaryCount); place++) {
    if (intAt(ranks, optionAt(place)) == 0) addOption(optionAt(place));
  }
  meanSlots = max(1, i32(free - start - usize(sortedCount) * offsetof<Option>()) / 4 / max(1, sortedCount));
}
