// An exact solver for Connect Four on 7 columns and 6 rows. It closes in on a position's score with
// yes-or-no tests (search.ts), which share a table of proven bounds (table.ts). A node is often
// answered without a search (node.ts, follow-up.ts), and otherwise its best move is guessed (ordering.ts).
//
// Memory is fixed: 30 KiB of stack, then tables of 256 KiB and 8 MiB. The host sets up a position with
// `clearBoard` and `play`, calls `begin`, and calls `advance` until it gives a score. So the kernel
// need not poll, and a position can be left at any time with the table intact.
import { ACROSS, Board, CELL_COUNT, Score, UNSETTLED } from "./board";
import { FollowUp } from "./follow-up";
import { Position } from "./position";
import { beginTest, continueTest, nodes } from "./search";
import { nextEra } from "./table";

export { UNSETTLED };

const root = changetype<Position>(memory.data(i32(offsetof<Position>()), 8));
/** The root's score lies between these, inclusive. */
let lower: Score = 0;
let upper: Score = 0;
let target: Score = 0;
let isTestPaused = false;
let quickWinsUntil: u64 = 0;

export function clearBoard(): void {
  memory.fill(changetype<usize>(root), 0, offsetof<Position>());
}

/** Columns count from 0. The column must have room, and the move must not win. */
export function play(column: i32): void {
  root.play(root, Board.playable(root.filled) & Board.columnsOf(u64(1) << (ACROSS * column)));
}

/** The board must not be full. */
export function begin(): void {
  const winsAtOnce = (root.moverThreats & Board.playable(root.filled)) != 0;
  upper = Board.winWith(root.stones + (winsAtOnce ? 1 : 3));
  lower = winsAtOnce ? upper : -Board.winWith(root.stones + 2);
  isTestPaused = false;
  quickWinsUntil = nodes + (u64(2) << ((CELL_COUNT - root.stones) / 3));
  nextEra();
}

/**
 * A test for a quick win is shallow, so a small share of the likely work goes on those, for each side in
 * turn. After that the tests walk outward from a draw, since long games end close to one.
 */
function nextTarget(): Score {
  if (nodes < quickWinsUntil) return upper > -lower ? max(upper - 1, lower + 1) : min(lower + 2, upper);
  return min(max(1, lower + 1), upper);
}

/** Gives the score, or UNSETTLED after expanding about `budget` nodes. */
export function advance(budget: i32): Score {
  const nodeLimit = nodes + budget;
  while (lower < upper) {
    let bound = UNSETTLED;
    if (!isTestPaused) {
      target = nextTarget();
      bound = beginTest(root, target);
    }
    if (bound == UNSETTLED) bound = continueTest(nodeLimit);
    isTestPaused = bound == UNSETTLED;
    if (isTestPaused) return UNSETTLED;
    if (bound >= target) lower = bound;
    else upper = bound;
  }
  return lower;
}

export function nodeCount(): f64 {
  return f64(nodes);
}

/** Lets tests check this bound by itself, where no search can hide a fault in it. */
export function followUpBound(): Score {
  return FollowUp.bound(root);
}
