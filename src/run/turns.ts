// The calling thread's time, which all jobs share. Were each to count its own, a hundred calls at once,
// or a long run of small ones, would keep timers and signals waiting for seconds.
import { setImmediate as nextTurn } from "node:timers/promises";

/** How long the calling thread searches between turns of its event loop. */
export const SLICE_MS = 10;

/** The stretch of work since the last turn. */
let slice: { readonly start: number; readonly turn: Promise<void> } | undefined;

function endSlice(): void {
  slice = undefined;
}

/**
 * The turn of the event loop to wait for, if the present slice is used up. Ask again after waiting,
 * since another job may have used up the next slice too.
 */
export function dueTurn(): Promise<void> | undefined {
  slice ??= { start: performance.now(), turn: nextTurn().then(endSlice) };
  return performance.now() - slice.start >= SLICE_MS ? slice.turn : undefined;
}
