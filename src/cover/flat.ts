/**
 * An exact-cover problem as the engines take it: numbers only, and already validated.
 * An entry is one item of one option. No option has an item twice.
 */
export interface FlatProblem {
  /** Items below this number are primary, and the rest secondary. */
  readonly primaryCount: number;
  readonly itemCount: number;
  /** Option `k` has the entries from `starts[k]` up to `starts[k + 1]`. */
  readonly starts: Int32Array;
  /** The item of each entry. */
  readonly items: Int32Array;
  /** The colour of each entry, from 1, or 0 for none. Left out if no entry has one. */
  readonly colors?: Int32Array;
  /** How often each primary item must be covered, and may be. Left out if that is exactly once for all. */
  readonly bounds?: { readonly lower: Int32Array; readonly upper: Int32Array };
}

export function optionCountOf(problem: FlatProblem): number {
  return problem.starts.length - 1;
}

/**
 * Narrows a problem to the covers that have some options and lack others: `k` forces option k, and
 * `~k` excludes it. No option is decided twice.
 */
export type Decisions = ArrayLike<number>;
