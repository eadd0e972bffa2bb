// Fail-soft alpha-beta in negamax form, over a user's game.
//
// A score is a pair, compared by `value` and then by `haste`. Haste is one more than the depth that remained when
// the game ended: positive for the winner, negative for the loser, and 0 for a draw or an estimate. So among equal
// values the quicker win and the slower loss are better, and no value is ever adjusted.
//
// The parts of a result are returned in fields, because an object for each node would cost more than the search.
import type { Budget } from "./budget.js";
import { estimateOf, type Game, isMaxToMove, keyOf, movesOf, outcomeOf, played } from "./game.js";
import { Ordering, type Path, pathAfter, ROOT_PATH } from "./ordering.js";
import type { Bound, Table } from "./table.js";

/** The search recurses twice a ply, and must leave room on the stack for the game's own functions. */
export const MAX_DEPTH = 1000;
const MAX_HASTE = MAX_DEPTH + 2;
/** Nearer the horizon, making a key and looking it up costs more than searching. */
const MIN_TABLE_DEPTH = 2;

export interface Line<Move> {
  readonly move: Move;
  readonly rest: Line<Move> | undefined;
}

export interface Iteration<Move> {
  /** For MAX. */
  readonly value: number;
  readonly line: Line<Move> | undefined;
  /** No estimate played a part, so a deeper search would find the same. */
  readonly isProven: boolean;
  /** The most moves that were looked ahead. */
  readonly depth: number;
}

function isAbove(value: number, haste: number, otherValue: number, otherHaste: number): boolean {
  return value > otherValue || (value === otherValue && haste > otherHaste);
}

/** Unlike `-value`, never gives -0. */
function negated(value: number): number {
  return 0 - value;
}

export class AlphaBeta<State, Move> {
  readonly #game: Game<State, Move>;
  readonly #table: Table | undefined;
  readonly #budget: Budget;
  readonly #ordering: Ordering<Move> = new Ordering();
  /** Called where the depth runs out in an unfinished game. */
  readonly #atHorizon: (() => void) | undefined;
  #rootDepth = 0;
  #leastDepth = 0;

  // The rest of the result of the last node that was searched.
  #haste = 0;
  #isProven = true;
  /** Only if its score was inside the window. */
  #line: Line<Move> | undefined;

  constructor(game: Game<State, Move>, table: Table | undefined, budget: Budget, atHorizon?: () => void) {
    this.#game = game;
    this.#table = table;
    this.#budget = budget;
    this.#atHorizon = atHorizon;
  }

  searchTo(state: State, depth: number): Iteration<Move> {
    this.#rootDepth = this.#leastDepth = depth;
    const value = this.#visit(state, true, depth, ROOT_PATH, -Infinity, -MAX_HASTE, Infinity, MAX_HASTE) + 0;
    return { value, line: this.#line, isProven: this.#isProven, depth: depth - this.#leastDepth };
  }

  /** The window and the result are as MAX sees them if `isForMax`, and otherwise as MIN does. */
  #visit(
    state: State,
    isForMax: boolean,
    depth: number,
    path: Path,
    alpha: number,
    alphaHaste: number,
    beta: number,
    betaHaste: number,
  ): number {
    this.#budget.spendNode();
    if (depth < this.#leastDepth) this.#leastDepth = depth;
    const outcome = outcomeOf(this.#game, state);
    if (outcome !== undefined || depth === 0) {
      if (outcome === undefined) this.#atHorizon?.();
      const forMax = outcome ?? estimateOf(this.#game, state);
      const value = isForMax ? forMax : negated(forMax);
      this.#haste = outcome === undefined || value === 0 ? 0 : value > 0 ? depth + 1 : -depth - 1;
      this.#isProven = outcome !== undefined;
      this.#line = undefined;
      return value;
    }
    const isMax = isMaxToMove(this.#game, state);
    if (isMax === isForMax) return this.#expand(state, isMax, depth, path, alpha, alphaHaste, beta, betaHaste);
    const value = this.#expand(
      state,
      isMax,
      depth,
      path,
      negated(beta),
      negated(betaHaste),
      negated(alpha),
      negated(alphaHaste),
    );
    this.#haste = negated(this.#haste);
    return negated(value);
  }

  /** Searches the moves of an unfinished game. The window and the result are as the mover sees them. */
  #expand(
    state: State,
    isMax: boolean,
    depth: number,
    path: Path,
    alpha: number,
    alphaHaste: number,
    beta: number,
    betaHaste: number,
  ): number {
    const game = this.#game;
    const table = depth >= MIN_TABLE_DEPTH ? this.#table : undefined;
    const ply = this.#rootDepth - depth;

    // 1. Use a stored score if it falls outside the window. One inside is searched again, for its line.
    const key = table ? keyOf(game, state) : 0;
    const entry = table?.get(key, depth, isMax);
    if (entry) {
      const isTooHigh = entry.bound !== "upper" && !isAbove(beta, betaHaste, entry.value, entry.haste);
      const isTooLow = entry.bound !== "lower" && !isAbove(entry.value, entry.haste, alpha, alphaHaste);
      if (isTooHigh || isTooLow) {
        this.#haste = entry.haste;
        this.#isProven = entry.isProven;
        return entry.value;
      }
    }

    // 2. Choose two moves to go before the rest: the best one of the last iteration, and the killer.
    const moves = movesOf(game, state);
    const hint = (entry ?? table?.get(key, depth - 1, isMax))?.bestMove ?? this.#ordering.hintAt(path);
    const killer = this.#ordering.killerAmong(moves, ply);

    // 3. Search the moves until one reaches beta.
    let best = -Infinity;
    let bestHaste = -MAX_HASTE;
    let bestMove = -1;
    let bound: Bound = "upper";
    let line: Line<Move> | undefined;
    let isProven = true;
    for (let turn = -2; turn < moves.length; turn++) {
      const index = turn === -2 ? hint : turn === -1 ? killer : turn;
      const wasTried = (turn > -2 && index === hint) || (turn > -1 && index === killer);
      if (wasTried || index < 0 || index >= moves.length) continue;
      // At the root a tie goes to the earlier move, so that the answer does not depend on the order of the search.
      const tieMargin = ply === 0 && index < bestMove ? 1 : 0;

      const move = moves[index] as Move;
      const next = played(game, state, move);
      let value: number;
      try {
        value = this.#visit(
          next,
          isMax,
          depth - 1,
          pathAfter(path, index),
          alpha,
          alphaHaste - tieMargin,
          beta,
          betaHaste,
        );
      } finally {
        game.undo?.(next, move);
      }
      const haste = this.#haste;
      isProven &&= this.#isProven;
      if (!isAbove(value, haste, best, bestHaste - tieMargin)) continue;

      best = value;
      bestHaste = haste;
      bestMove = index;
      if (!isAbove(beta, betaHaste, value, haste)) {
        bound = "lower";
        isProven = this.#isProven;
        this.#ordering.recordKiller(ply, move, index);
        break;
      }
      if (isAbove(value, haste, alpha, alphaHaste - tieMargin)) {
        bound = "exact";
        alpha = value;
        alphaHaste = haste;
        line = { move, rest: this.#line };
      }
    }

    // 4. Remember the result. Where every move failed, none is known to be best.
    if (bound === "upper") bestMove = hint;
    if (table) table.set(key, depth, isMax, { value: best, haste: bestHaste, bound, isProven, bestMove });
    else if (bestMove !== hint) this.#ordering.recordBest(path, bestMove);
    this.#haste = bestHaste;
    this.#isProven = isProven;
    this.#line = line;
    return best;
  }
}
