// The route is the list of stations that every search passes in order, choosing one thing at each.
// - An item that is used at most once has a station with the options filed under it.
// - A counted item has a station for each option filed under it, or else one that only checks its count.
// A station that may be passed with no option has NONE as its last choice.
import { allocateZeroed } from "../../shared/arena";
import { firstPlace, optionAt } from "../columns";
import { intAt, newInts, setInt } from "../ints";
import * as problem from "../problem";
import { fieldOf, isCounted, placeField, reserveFields } from "./fields";

@unmanaged
export class Station {
  /** What lookups in the memo have earned here, less what they have cost. */
  credit: i64;
  /** The recent mean work of a visit that the memo did not spare, which is what a hit earns. */
  missWork: i64;
  blocks: usize;
  blocksEnd: usize;
  /** The words of the state that matter here. */
  words: usize;
  wordsEnd: usize;
  additionBytes: usize;
  /** The work of one visit. */
  work: i32;
  number: i32;
  item: i32;
  /** Its choices stand in `choices` from here up to the first of the next station. */
  firstChoice: i32;
}

export const NONE: i32 = -1;
const NO_ITEM: i32 = -1;
const STATION_SHIFT: usize = 6;

export let stationCount: i32 = 0;
export let stateBits: i32 = 0;
/** The option of each choice, or NONE. */
export let choices: usize = 0;
/** For each option, 1 + the station where it is filed, and its place among the choices. */
export let homes: usize = 0;
export let places: usize = 0;

let stations: usize = 0;
let choiceCount: i32 = 0;

export function stationAt(number: i32): Station {
  return changetype<Station>(stations + (usize(number) << STATION_SHIFT));
}

export function endOfChoices(station: Station): i32 {
  return stationAt(station.number + 1).firstChoice;
}

function addStation(item: i32): void {
  const station = stationAt(stationCount);
  station.number = stationCount++;
  station.item = item;
  station.firstChoice = choiceCount;
  if (item != NO_ITEM) fieldOf(item).lastStation = station.number;
}

function addChoice(option: i32): void {
  setInt(choices, choiceCount++, option);
  if (option == NONE) return;
  setInt(homes, option, stationCount);
  setInt(places, option, choiceCount - 1);
  for (let entry = problem.firstEntry(option); entry < problem.firstEntry(option + 1); entry++) {
    fieldOf(problem.itemOf(entry)).lastStation = stationCount - 1;
  }
}

function addStationsOf(item: i32): void {
  const first = stationCount;
  if (!isCounted(item)) {
    fieldOf(item).start = stationCount;
    addStation(item);
  }
  for (let place = firstPlace(item); place < firstPlace(item + 1); place++) {
    const option = optionAt(place);
    if (intAt(homes, option) != 0) continue;
    if (isCounted(item)) addStation(item);
    addChoice(option);
    if (isCounted(item)) addChoice(NONE);
  }
  const needsCheck = stationCount == first && problem.lowerOf(item) > 0;
  if (needsCheck) addStation(item);
  if (needsCheck || (!isCounted(item) && problem.lowerOf(item) == 0)) addChoice(NONE);
}

function placeOtherFields(): void {
  // The bit after the last station's stays 0, and stops the search for the next station.
  stateBits = stationCount + 1;
  for (let choice = 0; choice < choiceCount; choice++) {
    const option = intAt(choices, choice);
    if (option == NONE) continue;
    for (let entry = problem.firstEntry(option); entry < problem.firstEntry(option + 1); entry++) {
      const field = fieldOf(problem.itemOf(entry));
      if (field.start < 0 && field.width > 0) stateBits = placeField(field, stateBits);
    }
  }
}

export function layRoute(order: usize): void {
  let mostStations = problem.primaryCount + 2;
  for (let item = 0; item < problem.primaryCount; item++) {
    if (isCounted(item)) mostStations = problem.primaryCount + problem.optionCount + 2;
  }
  reserveFields();
  stations = allocateZeroed(u64(mostStations) << STATION_SHIFT);
  choices = newInts(problem.optionCount + mostStations);
  homes = newInts(problem.optionCount);
  places = newInts(problem.optionCount);
  stationCount = choiceCount = 0;
  // The search starts from a station with one branch, as on every engine.
  addStation(NO_ITEM);
  addChoice(NONE);
  for (let index = 0; index < problem.primaryCount; index++) addStationsOf(intAt(order, index));
  stationAt(stationCount).firstChoice = choiceCount;
  placeOtherFields();
}
