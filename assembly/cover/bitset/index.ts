// Algorithm X with the live options as a bit set. Each level has a state of its own, so there is
// next to nothing to undo. src/cover/engine.ts describes the exports.
import { allocate } from "../../shared/arena";
import { addTo, buildColumns, columnSize } from "../columns";
import { append, clearList, givenDecision, reserveExchange, Tally } from "../exchange";
import * as problem from "../problem";
import { intAt, newInts, setInt } from "../problem";
import { addOverhead, reserveSurvey, surveyWith } from "../survey";
import {
  bytesForBits,
  clearBit,
  countBits,
  fill,
  hasBit,
  intersect,
  lowestBit,
  setBit,
  setFirstBits,
  subtract,
} from "./bits";
import { buildCatalog, numberSlots, Option, optionIn, ranks, slotCount, sortedCount, sortedOptions } from "./catalog";
import { countEndgame, ENDGAME_SIZE, reserveEndgame, UNFINISHED, workToPrepare } from "./endgame";
import { columnOf, Frame, fillFrame, gatherOptions, needyBytes, reserveFrames, survivorsOf, workToFill } from "./frame";
import { DEAD, NO_NEEDY_ITEM, recheck, scan, Verdict } from "./scan";

export { collectCovers, listAddress, listLength, nodes, openMarksAddress, work } from "../exchange";
export { reserveProblem } from "../problem";
export { startSurvey, surveyedNodes, surveyedTours, surveyedWork } from "../survey";

/** Followed in memory by the items that have one branch, and then by its state. */
@unmanaged
class Level {
  nodesAtOpening: i64;
  frame: Frame;
  /** Its branches are the live options of this set, from the word `at` on, and then perhaps none. */
  column: usize;
  at: usize;
  branchesLeft: i32;
  /** Its options stand on `tried` from here. */
  firstTried: i32;
  /** The option whose branch is being searched, or 0. */
  taken: Option;
  /** Where to note the size of its subtree, or 0. */
  lesson: usize;
}

const enum Mode {
  Counting,
  Listing,
  /** Single steps, for surveys and splits. */
  Sampling,
}

const LEVEL_HEAD_BYTES: usize = 48;
const NO_OPTION: i32 = -1;
/** For the widest frame's columns, and again for the levels. */
const MOST_BYTES: u64 = 128 << 20;
/** A small remainder can still have billions of covers, and the search must be able to pause. */
const MOST_ENDGAME_WORK: i64 = 5_000_000;
const MOST_SAMPLED_ENDGAME_WORK: i64 = 10_000;
/** A narrower frame saves only a part of each step, so the work ahead must be several times its cost. */
const NARROWING_MARGIN: f32 = 4;
const MOST_SAMPLED_ENDGAME_NODES: f32 = 150;
const BRANCH_WORK: i32 = 25;
/** The mean size of a subtree in nodes, as an f32 for each size class of the live options at its root. */
const LESSONS: usize = memory.data(128 * 4, 16);

let hasBounds = false;
let widest: Frame = changetype<Frame>(0);
let levelBytes: usize = 0;
let bottom: Level = changetype<Level>(0);
let top: Level = changetype<Level>(0);
/** How many more options each counted item must have, and may have. */
let needs: usize = 0;
let rooms: usize = 0;
let firstNeedy: usize = 0;
/** The options that the subproblem forces, and then those that each level has tried. */
let tried: usize = 0;
let triedCount: i32 = 0;
let isJustBegun = false;
let mode: Mode = Mode.Sampling;
/** An endgame proved too long at this level, so none is tried at or above it. */
let lastLongEndgame: usize = 0;

function above(level: Level): Level {
  return changetype<Level>(changetype<usize>(level) + levelBytes);
}

function singlesOf(level: Level): usize {
  return changetype<usize>(level) + LEVEL_HEAD_BYTES;
}

function stateOf(level: Level): usize {
  return singlesOf(level) + needyBytes();
}

function liveOf(level: Level): usize {
  return singlesOf(level) + 2 * needyBytes();
}

/** Returns false if the problem needs too much memory. */
export function build(): bool {
  buildColumns();
  numberSlots();
  const bytes = bytesForBits(problem.optionCount);
  let mostTaken: i64 = 0;
  for (let item = 0; item < problem.primaryCount; item++) mostTaken += min(problem.upperOf(item), columnSize(item));
  const levelCount = u64(min<i64>(mostTaken, problem.optionCount)) + 4;
  levelBytes = LEVEL_HEAD_BYTES + 2 * needyBytes() + bytes;
  if (max(u64(slotCount) * (bytes + 32), levelCount * levelBytes) > MOST_BYTES) return false;

  reserveExchange();
  buildCatalog();
  reserveEndgame();
  forgetLessons();
  reserveSurvey(i32(levelCount));
  bottom = changetype<Level>(allocate(levelCount * levelBytes));
  needs = newInts(problem.primaryCount);
  rooms = newInts(problem.primaryCount);
  tried = newInts(problem.optionCount);
  firstNeedy = newInts(i32(needyBytes() >> 2));
  hasBounds = false;
  for (let item = 0; item < problem.primaryCount; item++) {
    if (problem.lowerOf(item) > 0) setBit(firstNeedy, item);
    if (problem.lowerOf(item) != 1 || problem.upperOf(item) != 1) hasBounds = true;
  }
  widest = reserveFrames(bytes);
  memory.copy(widest.options, sortedOptions, usize(sortedCount) << 2);
  fillFrame(widest, sortedCount, firstNeedy);
  return true;
}

function countUses(option: Option, frame: Frame, state: usize): void {
  for (let slot = option.counted; slot < option.end; slot += 4) {
    const item = load<i32>(slot);
    if (addTo(needs, item, -1) == 0) clearBit(state, item);
    if (addTo(rooms, item, -1) == 0) subtract(state + needyBytes(), columnOf(frame, item), frame.bytes);
  }
  Tally.work += i64(option.end - option.counted);
}

function retract(level: Level): void {
  const option = level.taken;
  level.taken = changetype<Option>(0);
  if (!hasBounds || changetype<usize>(option) == 0) return;
  for (let slot = option.counted; slot < option.end; slot += 4) {
    addTo(needs, load<i32>(slot), 1);
    addTo(rooms, load<i32>(slot), 1);
  }
}

/** Writes at `target` what is left of a level's state once an option is taken. */
function take(level: Level, index: i32, target: usize): void {
  const frame = level.frame;
  // The widest frame's rows outlast a search, and a search's work must not depend on the one before.
  const survivors = inline.always(survivorsOf(frame, index, frame != widest));
  intersect(target, stateOf(level), survivors, needyBytes() + frame.bytes);
  Tally.work += i64(frame.bytes >> 4);
  if (hasBounds) countUses(optionIn(frame.options, index), frame, target);
}

function applyDecision(decision: i32): bool {
  const index = intAt(ranks, decision < 0 ? ~decision : decision) - 1;
  if (index < 0 || !hasBit(liveOf(top), index)) return decision < 0;
  clearBit(liveOf(top), index);
  if (decision < 0) return true;
  setInt(tried, triedCount++, decision);
  take(top, index, stateOf(top));
  return true;
}

function open(level: Level, column: usize, branches: i32): void {
  level.column = column;
  level.at = 0;
  level.branchesLeft = branches;
  level.firstTried = triedCount;
  level.taken = changetype<Option>(0);
  level.nodesAtOpening = Tally.nodes;
  top = level;
}

export function begin(decisionCount: i32): void {
  for (let item = 0; item < problem.primaryCount; item++) {
    setInt(needs, item, problem.lowerOf(item));
    setInt(rooms, item, problem.upperOf(item));
  }
  isJustBegun = true;
  lastLongEndgame = 0;
  triedCount = 0;
  top = above(bottom);
  top.frame = widest;
  top.lesson = 0;
  fill(singlesOf(top), needyBytes(), 0);
  memory.copy(stateOf(top), firstNeedy, needyBytes());
  setFirstBits(liveOf(top), widest.bytes, sortedCount);
  let isAlive = true;
  for (let index = 0; index < decisionCount && isAlive; index++) isAlive = applyDecision(givenDecision(index));
  open(top, 0, i32(isAlive));
  top.at = widest.bytes;
  Tally.work += 200 + problem.primaryCount + decisionCount;
}

/** Moves on to the next branch. Its option stops being live, so that no later branch finds the same set. */
function advance(level: Level): i32 {
  const live = liveOf(level);
  level.branchesLeft--;
  for (let at = level.at; at < level.frame.bytes; at += 8) {
    const word = load<u64>(level.column + at) & load<u64>(live + at);
    if (word == 0) continue;
    const index = lowestBit(at, word);
    store<u64>(live + at, load<u64>(live + at) ^ (word & -word));
    level.at = at;
    setInt(tried, triedCount++, optionIn(level.frame.options, index).id);
    return index;
  }
  return NO_OPTION;
}

/** One scan may find many forced moves. They are all made before the next. */
function judge(parent: Level, level: Level): Verdict {
  const state = stateOf(level);
  const singles = singlesOf(level);
  intersect(singles, singlesOf(parent), state, needyBytes());
  for (let at: usize = 0; at < needyBytes(); at += 8) {
    const word = load<u64>(singles + at);
    if (word != 0) return recheck(level.frame, state, lowestBit(at, word), needs);
  }
  return scan(level.frame, state, singles, needs);
}

function lessonFor(liveCount: i32): usize {
  // A float's exponent and first two bits make four classes to each doubling.
  return LESSONS + ((usize(reinterpret<u32>(f32(liveCount)) >> 21) - 127 * 4) << 2);
}

function forgetLessons(): void {
  for (let at: usize = 0; at < 128 * 4; at += 4) store<f32>(LESSONS + at, 30);
}

function learn(lesson: usize, nodes: i64): void {
  store<f32>(lesson, load<f32>(lesson) + (f32(nodes) - load<f32>(lesson)) / 16);
}

/** Returns true if it has counted all the level's covers. */
function playEndgame(level: Level, lesson: usize): bool {
  if (mode == Mode.Sampling && load<f32>(lesson) > MOST_SAMPLED_ENDGAME_NODES) return false;
  const nodesBefore = Tally.nodes;
  const workBefore = Tally.work;
  const mostWork = mode == Mode.Sampling ? MOST_SAMPLED_ENDGAME_WORK : MOST_ENDGAME_WORK;
  const covers = countEndgame(level.frame, stateOf(level), mostWork, mode == Mode.Listing);
  if (covers != UNFINISHED) {
    Tally.covers += covers;
    learn(lesson, Tally.nodes - nodesBefore);
    return true;
  }
  const wasted = Tally.work - workBefore;
  if (mode == Mode.Sampling) learn(lesson, 8 * (Tally.nodes - nodesBefore));
  Tally.nodes = nodesBefore;
  if (mode == Mode.Sampling) {
    Tally.work = workBefore;
    addOverhead(wasted);
  } else if (mode == Mode.Counting || wasted > mostWork) lastLongEndgame = changetype<usize>(above(above(level)));
  return false;
}

/** Moves a level into a narrower frame or an endgame, if subtrees like it have repaid that. True if that finished it. */
function economise(level: Level): bool {
  const frame = level.frame;
  const liveCount = countBits(liveOf(level), frame.bytes);
  const needyCount = countBits(stateOf(level), needyBytes());
  const lesson = lessonFor(liveCount);
  const workInThisFrame = load<f32>(lesson) * f32(BRANCH_WORK + needyCount * frame.itemWork + i32(frame.bytes >> 4));
  if (mode != Mode.Sampling) level.lesson = lesson;
  if (!hasBounds && max(liveCount, needyCount) <= ENDGAME_SIZE && changetype<usize>(level) > lastLongEndgame) {
    if (workInThisFrame < f32(workToPrepare(liveCount))) return false;
    if (playEndgame(level, lesson)) return true;
  }
  if (bytesForBits(liveCount) > frame.bytes >> 1) return false;
  const workToNarrow = workToFill(liveCount, needyCount);
  if (workInThisFrame < NARROWING_MARGIN * f32(workToNarrow)) return false;
  const narrower = frame.narrower;
  gatherOptions(frame, liveOf(level), narrower.options);
  fillFrame(narrower, liveCount, stateOf(level));
  setFirstBits(liveOf(level), narrower.bytes, liveCount);
  level.frame = narrower;
  Tally.work += workToNarrow;
  return false;
}

function descend(): bool {
  const parent = top;
  const level = above(parent);
  const frame = parent.frame;
  const index = inline.always(advance(parent));
  Tally.nodes++;
  Tally.work += BRANCH_WORK;
  if (index == NO_OPTION) intersect(stateOf(level), stateOf(parent), stateOf(parent), needyBytes() + frame.bytes);
  else {
    parent.taken = optionIn(frame.options, index);
    inline.always(take(parent, index, stateOf(level)));
  }
  level.frame = frame;
  level.lesson = 0;
  const verdict = inline.always(judge(parent, level));
  if (verdict == DEAD) return false;
  if (verdict == NO_NEEDY_ITEM) {
    // Any option that is still live may be added, or none.
    const extras = hasBounds ? countBits(liveOf(level), frame.bytes) : 0;
    if (extras == 0) Tally.covers++;
    else open(level, liveOf(level), extras + 1);
    return extras != 0;
  }
  const branches = i32(verdict >> 32);
  if (branches > 1 && economise(level)) return false;
  open(level, columnOf(level.frame, i32(verdict)), branches);
  return true;
}

export function step(): bool {
  mode = Mode.Sampling;
  isJustBegun = false;
  return descend();
}

export function branches(): i32 {
  return top.branchesLeft;
}

export function skip(count: i32): i32 {
  let index = NO_OPTION;
  for (let skipped = 0; skipped < count; skipped++) index = advance(top);
  return index == NO_OPTION ? -1 : optionIn(top.frame.options, index).id;
}

export function run(budget: i32, stopsAtCover: bool): bool {
  const workLimit = Tally.work + budget;
  // Where a page of a listing ends depends on its work, so that must not depend on earlier searches.
  if (isJustBegun && stopsAtCover) forgetLessons();
  isJustBegun = false;
  mode = stopsAtCover ? Mode.Listing : Mode.Counting;
  while (top != bottom) {
    const level = top;
    inline.always(retract(level));
    if (level.branchesLeft == 0) {
      if (level.lesson != 0) learn(level.lesson, Tally.nodes - level.nodesAtOpening);
      triedCount = level.firstTried;
      top = changetype<Level>(changetype<usize>(level) - levelBytes);
      continue;
    }
    if (Tally.work >= workLimit) return false;
    if (!inline.always(descend()) && stopsAtCover && Tally.covers != 0) return false;
  }
  return true;
}

export function writeCover(): void {
  clearList();
  for (let index = 0; index < above(bottom).firstTried; index++) append(intAt(tried, index));
  for (let level = above(bottom); level != above(top); level = above(level)) {
    if (changetype<usize>(level.taken) != 0) append(level.taken.id);
  }
}

export function writePath(): void {
  clearList();
  for (let level = above(bottom); level != above(top); level = above(level)) {
    const end = level == top ? triedCount : above(level).firstTried;
    const hasTaken = changetype<usize>(level.taken) != 0;
    for (let index = level.firstTried; index < end - i32(hasTaken); index++) append(~intAt(tried, index));
    if (hasTaken) append(level.taken.id, level.branchesLeft > 0);
  }
}

export function survey(decisionCount: i32, budget: i32): f64 {
  return surveyWith(begin, branches, skip, step, run, decisionCount, budget);
}
