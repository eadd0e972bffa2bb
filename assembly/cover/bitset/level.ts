// A level of the search. The levels stand end to end, each as:
//
//     Level │ items that have one branch │ each item's size, in the sparse way │ needy items │ live options
//                                                                              └────────── state ──────────┘
import { Option } from "./catalog";
import { Frame, needyBytes } from "./frame";

@unmanaged
export class Level {
  nodesAtOpening: i64;
  /** Its branches are these options of the word before `at`, the live ones of `column` from there on, and then perhaps none. */
  untried: u64;
  frame: Frame;
  column: usize;
  at: usize;
  branchesLeft: i32;
  /** Its options stand on `tried` from here. */
  firstTried: i32;
  /** The option whose branch is being searched, or 0. */
  taken: Option;
  /** Where to note the size of its subtree, or 0. */
  lesson: usize;
  /** The top of the forced moves that led to it. */
  forcedTop: usize;
}

const LEVEL_HEAD_BYTES: usize = 48;
/** The work of trying a branch, apart from its bit sets. */
export const BRANCH_WORK: i32 = 25;

let stateOffset: usize = 0;
let levelBytes: usize = 0;

/** Sizes the levels for sets of options of so many bytes, and returns the size of one. */
export function sizeLevels(optionBytes: usize, sizesBytes: usize): usize {
  stateOffset = LEVEL_HEAD_BYTES + needyBytes() + sizesBytes;
  levelBytes = stateOffset + needyBytes() + optionBytes;
  return levelBytes;
}

export function below(level: Level): Level {
  return changetype<Level>(changetype<usize>(level) - levelBytes);
}

export function above(level: Level): Level {
  return changetype<Level>(changetype<usize>(level) + levelBytes);
}

export function singlesOf(level: Level): usize {
  return changetype<usize>(level) + LEVEL_HEAD_BYTES;
}

export function sizesOf(level: Level): usize {
  return singlesOf(level) + needyBytes();
}

export function stateOf(level: Level): usize {
  return changetype<usize>(level) + stateOffset;
}

export function liveOf(level: Level): usize {
  return stateOf(level) + needyBytes();
}
