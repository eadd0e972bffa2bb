// The count shape of job: numbered units whose values are summed.
import type { JobKind, Poll } from "./job.js";

/** Units `start` to `end - 1`. */
export interface UnitRange {
  readonly start: number;
  readonly end: number;
}

/** Finished units and the sum of their values. */
export interface Tally extends UnitRange {
  readonly sum: bigint;
}

export interface CountPlan {
  readonly units: number;
  /** The estimated work in all the units before this one, on any scale. By default units weigh the same. */
  workBefore?(unit: number): number;
  /** The last step, from the sum of all the units to the count. By default the sum is the count. */
  finish?(sum: bigint): bigint;
}

/**
 * A way to split a count. The units depend on the spec alone, never on threads or a clock, and their
 * meaning never changes under one name, because users store their values. So a spec is plain JSON data.
 */
export interface Split<Spec> {
  /** With its version, as in `queens-join/1`. */
  readonly name: string;
  /** Validates a spec that came from a file or a queue. */
  parse(data: unknown): Spec;
  plan(spec: Spec): CountPlan;
  /**
   * A counter that can go on where it left off may return nothing once `performance.now()` passes
   * `pauseAt`. The calling thread then gets its turn, and asks for the same unit again.
   */
  openUnits(spec: Spec, poll: Poll): (unit: number, pauseAt?: number) => bigint | undefined;
}

/** Its task is a range, and its result is the start of that range: one unit at least, unless it may pause. */
export interface CountKind<Spec> extends Split<Spec>, JobKind<Spec, UnitRange, Tally> {}

export interface CountJob<Spec = unknown> {
  readonly kind: CountKind<Spec>;
  readonly spec: Spec;
}

export function countKind<Spec>(split: Split<Spec>): CountKind<Spec> {
  return {
    ...split,
    open(spec, poll) {
      const countUnit = split.openUnits(spec, poll);
      return ({ start, end }, deadline, mayPause) => {
        let unit = start;
        let sum = 0n;
        do {
          const value = countUnit(unit, mayPause ? deadline : undefined);
          if (value === undefined) break;
          sum += value;
        } while (++unit < end && performance.now() < deadline);
        return { start, end: unit, sum };
      };
    },
  };
}
