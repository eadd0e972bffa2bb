import type { CountJob, CountPlan, Tally, UnitRange } from "./count-job.js";
import { Executor } from "./executor.js";
import { type RunOptions, throwIfStopped } from "./options.js";
import { Wakeup } from "./wakeup.js";

function sizeOf(range: UnitRange): number {
  return range.end - range.start;
}

function workIn(plan: CountPlan, range: UnitRange): number {
  return plan.workBefore ? plan.workBefore(range.end) - plan.workBefore(range.start) : sizeOf(range);
}

/** Takes up to `most` units from the front of `pending`. */
function takeRange(pending: UnitRange[], most: number): UnitRange | undefined {
  const first = pending.shift();
  if (!first || sizeOf(first) <= most) return first;
  pending.unshift({ start: first.start + most, end: first.end });
  return { start: first.start, end: first.start + most };
}

/** Counts every unit in `ranges`, roughly in order, and reports each one exactly once. */
export async function countRanges(
  job: CountJob,
  ranges: readonly UnitRange[],
  options: RunOptions,
  onTally: (tally: Tally) => void,
): Promise<void> {
  const executor = new Executor(job, options);
  const wakeup = new Wakeup();
  executor.onChange = wakeup.ring;
  const pending = ranges.filter((range) => sizeOf(range) > 0);
  const failures: unknown[] = [];
  let unitsLeft = pending.reduce((units, range) => units + sizeOf(range), 0);
  let running = 0;
  let unitsPerTask = 1;

  // A task ends with its time slice, so a range that proves too long costs nothing: its rest comes back.
  async function perform(range: UnitRange): Promise<void> {
    running++;
    try {
      const tally = await executor.perform(range);
      if (tally.end < range.end) pending.unshift({ start: tally.end, end: range.end });
      unitsPerTask = tally.end < range.end ? 2 * sizeOf(tally) || 1 : Math.max(unitsPerTask, 4 * sizeOf(tally));
      unitsLeft -= sizeOf(tally);
      if (sizeOf(tally) > 0 && failures.length === 0 && !options.signal?.aborted) onTally(tally);
    } catch (error) {
      failures.push(error);
    }
    running--;
    wakeup.ring();
  }

  try {
    while (unitsLeft > 0 && failures.length === 0 && !options.signal?.aborted) {
      // Towards the end ranges shrink, so that the threads finish together.
      const fairShare = executor.seats === 1 ? unitsLeft : Math.ceil(unitsLeft / (2 * executor.seats));
      const range = running < executor.seats ? takeRange(pending, Math.min(unitsPerTask, fairShare)) : undefined;
      if (range) void perform(range);
      else await wakeup.wait();
    }
    throwIfStopped(options.signal);
    if (failures.length > 0) throw failures[0];
  } finally {
    executor.close();
  }
}

/** Runs a whole count on this machine. */
export async function runCount(job: CountJob, options: RunOptions): Promise<bigint> {
  const plan = job.kind.plan(job.spec);
  const all: UnitRange = { start: 0, end: plan.units };
  let sum = 0n;
  let done = 0;
  let work = 0;
  await countRanges(job, [all], options, (tally) => {
    sum += tally.sum;
    done += sizeOf(tally);
    work += workIn(plan, tally);
    const fraction = done === plan.units ? 1 : Math.min(1, work / workIn(plan, all) || 0);
    options.onProgress?.({ done, total: plan.units, fraction });
  });
  return plan.finish?.(sum) ?? sum;
}
