// The problem read by item rather than by option. Options with no primary item are left out.

import { addTo, intAt, newInts, setInt } from "./ints";
import * as problem from "./problem";

let starts: usize = 0;
let entries: usize = 0;
let options: usize = 0;
let shades: usize = 0;
let shadeCounts: usize = 0;

/** An item's places run from its first up to the first of the next item. */
export function firstPlace(item: i32): i32 {
  return intAt(starts, item);
}

export function optionAt(place: i32): i32 {
  return intAt(options, place);
}

export function columnSize(item: i32): i32 {
  return firstPlace(item + 1) - firstPlace(item);
}

/** An entry's colour, numbered from 1 among the colours of its own item. 0 is no colour. */
export function shadeOf(entry: i32): i32 {
  return intAt(shades, entry);
}

export function shadeCount(item: i32): i32 {
  return intAt(shadeCounts, item);
}

function numberShades(): void {
  let lastColor = 0;
  for (let entry = 0; entry < problem.entryCount; entry++) lastColor = max(lastColor, problem.colorOf(entry));
  shades = newInts(problem.entryCount);
  shadeCounts = newInts(problem.itemCount);
  const lastItemOfColor = newInts(lastColor + 1);
  const shadeOfColor = newInts(lastColor + 1);
  for (let item = problem.primaryCount; item < problem.itemCount; item++) {
    for (let place = firstPlace(item); place < firstPlace(item + 1); place++) {
      const entry = intAt(entries, place);
      const color = problem.colorOf(entry);
      if (color == 0) continue;
      if (intAt(lastItemOfColor, color) != item + 1) setInt(shadeOfColor, color, addTo(shadeCounts, item, 1));
      setInt(lastItemOfColor, color, item + 1);
      setInt(shades, entry, intAt(shadeOfColor, color));
    }
  }
}

export function buildColumns(): void {
  starts = newInts(problem.itemCount + 1);
  entries = newInts(problem.entryCount);
  options = newInts(problem.entryCount);
  for (let option = 0; option < problem.optionCount; option++) {
    if (!problem.isUsable(option)) continue;
    const end = problem.firstEntry(option + 1);
    for (let entry = problem.firstEntry(option); entry < end; entry++) addTo(starts, problem.itemOf(entry), 1);
  }
  for (let item = 1; item <= problem.itemCount; item++) addTo(starts, item, intAt(starts, item - 1));
  // Each column is filled from its end, which leaves `starts` at its start.
  for (let option = problem.optionCount - 1; option >= 0; option--) {
    if (!problem.isUsable(option)) continue;
    for (let entry = problem.firstEntry(option); entry < problem.firstEntry(option + 1); entry++) {
      const place = addTo(starts, problem.itemOf(entry), -1);
      setInt(entries, place, entry);
      setInt(options, place, option);
    }
  }
  numberShades();
}
