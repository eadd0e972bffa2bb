// Turns the samples that one process took of a case into its time.
//
// Cold code and other programs only ever add time, so the best is wanted. But the best single call would hide a cost that
// is paid now and then. So the time is the mean of the best *stretch*: samples in a row that hold enough calls.
import type { Sample } from "./protocol.js";

const STRETCH_CALLS = 20;
const STRETCH_MS = 10;

/** What one process gave for a case, in milliseconds a call. */
export interface Timing {
  /** The best sample, which is all that release 0.1.0 kept. */
  readonly best: number;
  /** Undefined from a runner of that release. */
  readonly mean: number | undefined;
  readonly warmSamples: readonly number[];
}

/** The mean of the shortest stretch from the first sample, or with `isWhole` of all the samples. */
function leadingMean(samples: readonly Sample[], isWhole = false): number | undefined {
  let [totalMs, totalCalls] = [0, 0];
  for (const { meanMs = 0, calls = 0 } of samples) {
    totalMs += meanMs * calls;
    totalCalls += calls;
    if (totalCalls >= STRETCH_CALLS && totalMs >= STRETCH_MS) return totalMs / totalCalls;
  }
  return isWhole && totalCalls > 0 ? totalMs / totalCalls : undefined;
}

/** Also true of samples that could never make one. */
export function hasStretch(samples: readonly Sample[]): boolean {
  return samples.some(({ calls }) => calls === undefined) || leadingMean(samples) !== undefined;
}

export function timingOf(samples: readonly Sample[]): Timing {
  const stretches = samples.flatMap((_, start) => leadingMean(samples.slice(start)) ?? []);
  return {
    best: Math.min(...samples.map(({ ms }) => ms)),
    mean: stretches.length > 0 ? Math.min(...stretches) : leadingMean(samples, true),
    warmSamples: samples.slice(samples.length / 4).map(({ ms, meanMs = ms }) => meanMs),
  };
}
