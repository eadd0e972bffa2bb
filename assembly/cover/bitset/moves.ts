// Taking an option is one AND. Only the tallies of counted items are shared by the levels, and must be undone.
import { Tally } from "../exchange";
import { addTo, newInts, setInt } from "../ints";
import * as problem from "../problem";
import { clearBit, intersect, subtract } from "./bits";
import { Option, optionIn } from "./catalog";
import { columnOf, Frame, needyBytes, survivorsOf } from "./frame";
import { Level, stateOf } from "./level";

/** Some primary item is not to be covered exactly once. */
export let hasBounds = false;
/** How many more options each counted item must have, and may have. */
export let needs: usize = 0;
let rooms: usize = 0;

export function reserveMoves(): void {
  needs = newInts(problem.primaryCount);
  rooms = newInts(problem.primaryCount);
  hasBounds = false;
  for (let item = 0; item < problem.primaryCount; item++) {
    if (problem.lowerOf(item) != 1 || problem.upperOf(item) != 1) hasBounds = true;
  }
}

export function forgetMoves(): void {
  for (let item = 0; item < problem.primaryCount; item++) {
    setInt(needs, item, problem.lowerOf(item));
    setInt(rooms, item, problem.upperOf(item));
  }
}

function countUses(option: Option, frame: Frame, state: usize): void {
  for (let slot = option.counted; slot < option.end; slot += 4) {
    const item = load<i32>(slot);
    if (addTo(needs, item, -1) == 0) clearBit(state, item);
    if (addTo(rooms, item, -1) == 0) subtract(state + needyBytes(), columnOf(frame, item), frame.bytes);
  }
  Tally.work += i64(option.end - option.counted);
}

export function retract(level: Level): void {
  const option = level.taken;
  level.taken = changetype<Option>(0);
  if (!hasBounds || changetype<usize>(option) == 0) return;
  for (let slot = option.counted; slot < option.end; slot += 4) {
    addTo(needs, load<i32>(slot), 1);
    addTo(rooms, load<i32>(slot), 1);
  }
}

/** Writes at `target` what is left of a level's state once an option is taken. */
export function take(level: Level, index: i32, target: usize): void {
  const frame = level.frame;
  const survivors = inline.always(survivorsOf(frame, index));
  intersect(target, stateOf(level), survivors, needyBytes() + frame.bytes);
  Tally.work += i64(frame.bytes >> 4);
  if (hasBounds) countUses(optionIn(frame.options, index), frame, target);
}
