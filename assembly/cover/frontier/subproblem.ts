// Forcing and excluding options only takes choices away from stations. Beyond the last station that
// has lost one, a subproblem is the same as the whole problem, and shares its memo.
import { firstPlace, optionAt } from "../columns";
import { givenDecision } from "../exchange";
import { intAt, newInts, setInt } from "../ints";
import { isCounted } from "./fields";
import { clearMemo } from "./memo";
import { choices, endOfChoices, homes, NONE, places, Station, stationAt, stationCount } from "./route";
import { BLOCK_BYTES, Block } from "./tables";

let lastChanged: i32 = -1;
/** Added to the tags of the changed stations, and new for each subproblem. */
let tagOffset: u32 = 0;
/** For each station, whether the subproblem forces its choice. */
let forcedStations: usize = 0;

export function reserveSubproblems(): void {
  forcedStations = newInts(stationCount);
  lastChanged = -1;
  tagOffset = 0;
}

export function tagOf(station: Station): u32 {
  return 1 + station.number + select<u32>(tagOffset, 0, station.number <= lastChanged);
}

export function isForced(station: Station): bool {
  return intAt(forcedStations, station.number) != 0;
}

function blockOf(station: Station, choice: i32): Block {
  return changetype<Block>(station.blocks + usize((choice - station.firstChoice) >> 6) * BLOCK_BYTES);
}

export function isAllowed(station: Station, choice: i32): bool {
  return ((blockOf(station, choice).allowed >> u64(choice - station.firstChoice)) & 1) != 0;
}

function forbid(station: Station, choice: i32): void {
  blockOf(station, choice).allowed &= ~(u64(1) << u64(choice - station.firstChoice));
  lastChanged = max(lastChanged, station.number);
}

function exclude(option: i32): void {
  const home = intAt(homes, option) - 1;
  if (home >= 0) forbid(stationAt(home), intAt(places, option));
}

function force(option: i32): void {
  const home = intAt(homes, option) - 1;
  // An option with no primary item has no station. Closing the first one leaves no cover.
  const station = stationAt(max(0, home));
  const lastChoice = endOfChoices(station) - 1;
  if (intAt(choices, lastChoice) == NONE) forbid(station, lastChoice);
  setInt(forcedStations, station.number, 1);
  lastChanged = max(lastChanged, station.number);
  if (home < 0 || isCounted(station.item)) return;
  for (let place = firstPlace(station.item); place < firstPlace(station.item + 1); place++) {
    if (optionAt(place) != option) exclude(optionAt(place));
  }
}

export function applyDecisions(count: i32): void {
  for (; lastChanged >= 0; lastChanged--) {
    const station = stationAt(lastChanged);
    setInt(forcedStations, lastChanged, 0);
    for (let place = station.blocks; place < station.blocksEnd; place += BLOCK_BYTES) {
      changetype<Block>(place).allowed = changetype<Block>(place).possible;
    }
  }
  if (tagOffset > u32.MAX_VALUE - 3 * u32(stationCount)) {
    clearMemo();
    tagOffset = 0;
  }
  tagOffset += stationCount;
  for (let index = 0; index < count; index++) {
    const decision = givenDecision(index);
    if (decision < 0) exclude(~decision);
    else force(decision);
  }
}
