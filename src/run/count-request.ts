// What a solver hands over to have something counted, whether here, with a checkpoint or on a queue.
import type { CountJob, CountKind } from "./count-job.js";
import type { RunOptions } from "./options.js";

/** Options that both counts take. Give `checkpoint` or `queue`, not both. */
export interface CountOptions extends RunOptions {
  /** A file that keeps the finished work. The same call goes on from there, with any `threads`, in any later release. */
  readonly checkpoint?: string;
  /** A `redis://` or `rediss://` URL. The server's `bitprune worker`s do the work, and the server keeps it. */
  readonly queue?: string;
}

export interface PlannedCount extends CountJob {
  readonly engine: string;
}

/** Gives nothing for a name that it does not know. */
export type KindFinder = (name: string) => Promise<CountKind<unknown> | undefined>;

export interface CountRequest {
  /** A few words for messages. */
  readonly title: string;
  /** The engine, if the user insisted on one. */
  readonly engine: string | undefined;
  /**
   * The user's problem as JSON data, with nothing in it about how to solve it. Stored work is found by
   * a hash of this, so it must never change for a problem that a release has accepted.
   */
  identity(): unknown;
  /** Chooses the engine and the split. Not called when stored work has them already. */
  plan(): Promise<PlannedCount>;
  /** Finds every kind that any release's `plan` has given. */
  readonly findKind: KindFinder;
}

export interface CountResult {
  readonly count: bigint;
  readonly engine: string;
}
