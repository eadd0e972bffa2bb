// A level of the search. The levels stand end to end, each as:
//
//     Level │ items that have one branch │ needy items │ live options
//                                        └────────── state ──────────┘
import { Option } from "./catalog";
import { Frame, needyBytes } from "./frame";

@unmanaged
export class Level {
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

const LEVEL_HEAD_BYTES: usize = 48;
/** The work of trying a branch, apart from its bit sets. */
export const BRANCH_WORK: i32 = 25;

let levelBytes: usize = 0;

/** Sizes the levels for sets of options of so many bytes, and returns the size of one. */
export function sizeLevels(optionBytes: usize): usize {
  levelBytes = LEVEL_HEAD_BYTES + 2 * needyBytes() + optionBytes;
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

export function stateOf(level: Level): usize {
  return singlesOf(level) + needyBytes();
}

export function liveOf(level: Level): usize {
  return singlesOf(level) + 2 * needyBytes();
}
