// Eight depth-first searches that share their sweeps. Between sweeps, each lane that has halted gets its own step.
// No lane sees another, so a puzzle's answer and its number of guesses depend on that puzzle alone.
import { begun, flushSolutions, giveCount, giveSolution, NO_ENTRY, takePuzzle } from "./batch";
import { CHOICE_OFFSET, FRAME_BYTES, pack, unpack } from "./frames";
import { CHOICES, Choice, isLopsided, mostBlamed, NO_CHOICE, packAndChoose, split } from "./guess";
import { BANDS, DIGITS, LANES, laneOf, STATE } from "./state";
import { deadLanes, forgetProgress, isComplete, sweep } from "./sweep";

/** The count of a puzzle that needed more guesses than it was allowed. */
export const UNKNOWN: f64 = -1;

/** From this many guesses on, a puzzle is worth a check that seldom finds anything. */
const WARY_AFTER: u64 = 128;
/** The guesses of a first attempt. The hardest proper puzzles seldom need as many. */
const FIRST_PATIENCE: u64 = 1024;
/** An attempt that is finding solutions is not stuck, so each earns it more guesses. */
const PATIENCE_PER_SOLUTION: u64 = 64;

@unmanaged
class Search {
  entry: i32;
  /** The next free frame. */
  top: usize;
  solutions: u64;
  guesses: u64;
  /** The number of guesses at which this attempt is given up. */
  restartAt: u64;
  isRestarted: bool;
  hasGivenSolution: bool;
}

// Each lane's memory: its Search, the blame of each choice (u32), the puzzle as it was at the
// first guess, and a stack. A guess settles a digit in a band, which bounds the depth of the stack.
const BLAME_OFFSET = 64;
const BLAME_BYTES = CHOICES * i32(sizeof<u32>());
const ROOT_OFFSET = BLAME_OFFSET + BLAME_BYTES;
const STACK_OFFSET = ROOT_OFFSET + FRAME_BYTES;
const SEARCH_BYTES = STACK_OFFSET + (BANDS * DIGITS + 1) * FRAME_BYTES;
const SEARCHES: usize = memory.data(LANES * SEARCH_BYTES, 64);

let busyLanes = 0;
let solutionLimit: u64 = 0;
let guessLimit: u64 = 0;
/** Over the finished puzzles of this batch. */
export let totalGuesses: f64 = 0;

function searchIn(lane: i32): Search {
  return changetype<Search>(SEARCHES + lane * SEARCH_BYTES);
}

function partOf(search: Search, offset: i32): usize {
  return changetype<usize>(search) + offset;
}

function beginPuzzle(lane: i32): void {
  const search = searchIn(lane);
  search.entry = takePuzzle(laneOf(STATE, lane));
  if (search.entry == NO_ENTRY) busyLanes &= ~(1 << lane);
  search.top = partOf(search, STACK_OFFSET);
  search.solutions = 0;
  search.guesses = 0;
  search.restartAt = FIRST_PATIENCE;
  search.isRestarted = false;
  search.hasGivenSolution = false;
}

function endPuzzle(lane: i32, count: f64): void {
  const search = searchIn(lane);
  giveCount(search.entry, count);
  totalGuesses += f64(i64(search.guesses));
  beginPuzzle(lane);
}

function backtrack(lane: i32): void {
  const search = searchIn(lane);
  if (search.top == partOf(search, STACK_OFFSET)) {
    endPuzzle(lane, f64(i64(search.solutions)));
    return;
  }
  const frame = search.top - FRAME_BYTES;
  search.top = frame;
  inline.always(unpack(frame, laneOf(STATE, lane)));
  if (search.guesses <= WARY_AFTER) return;
  const blame = partOf(search, BLAME_OFFSET) + load<Choice>(frame, CHOICE_OFFSET) * sizeof<u32>();
  store<u32>(blame, load<u32>(blame) + 1);
}

function recordSolution(lane: i32): void {
  const search = searchIn(lane);
  if (!search.hasGivenSolution) giveSolution(search.entry, laneOf(STATE, lane));
  search.hasGivenSolution = true;
  search.restartAt += PATIENCE_PER_SOLUTION;
  if (++search.solutions == solutionLimit) endPuzzle(lane, f64(i64(solutionLimit)));
  else backtrack(lane);
}

/**
 * In a sparse grid an early guess can doom one corner, and the search then tries every way of filling the
 * others. So it starts again, for twice as long, and guesses first where it has been failing.
 */
function restart(lane: i32): void {
  const search = searchIn(lane);
  unpack(partOf(search, ROOT_OFFSET), laneOf(STATE, lane));
  search.top = partOf(search, STACK_OFFSET);
  search.solutions = 0;
  search.restartAt = 2 * search.guesses;
  search.isRestarted = true;
}

function guess(lane: i32): void {
  const search = searchIn(lane);
  const state = laneOf(STATE, lane);
  const frame = search.top;
  const guesses = search.guesses;
  let choice = packAndChoose(state, frame);
  if (choice == NO_CHOICE || (guesses >= WARY_AFTER && isLopsided(frame))) {
    backtrack(lane);
  } else if (guesses == guessLimit) {
    endPuzzle(lane, UNKNOWN);
  } else if (guesses == search.restartAt) {
    restart(lane);
  } else {
    if (guesses == 0) pack(state, partOf(search, ROOT_OFFSET));
    if (guesses == WARY_AFTER) memory.fill(partOf(search, BLAME_OFFSET), 0, BLAME_BYTES);
    if (search.isRestarted) choice = mostBlamed(frame, partOf(search, BLAME_OFFSET));
    split(state, frame, choice);
    search.top = frame + FRAME_BYTES;
    search.guesses = guesses + 1;
  }
}

/** Starts on the batch. Each puzzle is searched until it has `limit` solutions or has had `maxGuesses`. */
export function begin(limit: f64, maxGuesses: f64): void {
  solutionLimit = u64(limit);
  guessLimit = u64(maxGuesses);
  totalGuesses = 0;
  busyLanes = (1 << LANES) - 1;
  for (let lane = 0; lane < LANES; lane++) {
    beginPuzzle(lane);
    forgetProgress(lane);
  }
}

/** Searches for some sweeps, and returns whether there is more to do. Short calls let V8 swap in optimised code. */
export function advance(sweeps: i32): bool {
  for (; sweeps > 0 && busyLanes != 0; sweeps--) {
    const result = sweep();
    for (let halted = result & busyLanes; halted != 0; halted &= halted - 1) {
      const lane = ctz(halted);
      if ((deadLanes(result) >> lane) & 1) backtrack(lane);
      else if (isComplete(lane)) recordSolution(lane);
      else guess(lane);
      forgetProgress(lane);
    }
  }
  flushSolutions();
  return busyLanes != 0;
}

/** How many entries are finished, from the first to the first that is not. */
export function finishedEntries(): i32 {
  let finished = begun;
  for (let lanes = busyLanes; lanes != 0; lanes &= lanes - 1) finished = min(finished, searchIn(ctz(lanes)).entry);
  return finished;
}
