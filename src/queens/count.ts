import { requireOptions } from "../arguments.js";
import { BitpruneError } from "../errors.js";
import { runCount } from "../run/count.js";
import type { CountJob } from "../run/count-job.js";
import type { RunOptions } from "../run/options.js";
import { boardOf, isConstrained, type QueensConstraints } from "./board.js";
import { chooseEngine, type QueensEngine } from "./engines.js";

/** Options of `countQueens`. */
export interface CountQueensOptions extends QueensConstraints, RunOptions {
  /** Counts solutions that are rotations or reflections of each other once. Not with `place` or `block`. */
  readonly distinct?: boolean;
  /** By default, `auto`: the quicker one. */
  readonly engine?: QueensEngine;
}

export interface QueensJob extends CountJob {
  readonly engine: "join" | "backtrack";
}

export async function queensJob(size: number, options: CountQueensOptions): Promise<QueensJob> {
  requireOptions(options);
  const board = boardOf(size, options);
  if (options.distinct && isConstrained(options)) {
    const reason = "placed queens and blocked squares don't turn with the board";
    throw new BitpruneError("INVALID_ARGUMENT", `distinct solutions can't be counted here: ${reason}`);
  }
  // The one solution of a board under 2×2 is its own class, and Burnside's sum would miss its reflections.
  const distinct = Boolean(options.distinct) && size > 1;
  const engine = chooseEngine(options.engine, size, isConstrained(options));
  if (engine === "join") return { engine, kind: (await import("./join.js")).joinCount, spec: { size, distinct } };
  return { engine, kind: (await import("./backtrack.js")).backtrackCount, spec: { size, distinct, board } };
}

/** Counts the ways to put `size` queens on a `size`×`size` board so that none attacks another. `size` is 0 to 32. */
export async function countQueens(size: number, options: CountQueensOptions = {}): Promise<bigint> {
  return runCount(await queensJob(size, options), options);
}
