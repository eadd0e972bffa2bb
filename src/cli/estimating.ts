// `--estimate`: what is left to count, and the words for how long that would take.
import { coreCount } from "#platform";
import { readOwnCheckpoint } from "../durable/checkpoint/count.js";
import { reopenCheckpoint } from "../durable/checkpoint/file.js";
import { unitsLeft } from "../durable/checkpoint/format.js";
import { type Shard, unitsOfShard, WHOLE } from "../durable/checkpoint/shards.js";
import { beginCount, type StoredCount } from "../durable/header.js";
import { BitpruneError } from "../errors.js";
import { findKind } from "../jobs.js";
import type { CountRequest } from "../run/count.js";
import { estimateTime, MACHINE_NOISE, openTimer, type TimeEstimate, type TimerKind } from "../run/estimate.js";
import { describeMemory, memoryFor, type RunOptions } from "../run/options.js";
import type { UnitRange } from "../run/ranges.js";
import { describeDuration, describeRoughly } from "./duration.js";
import type { Session } from "./session.js";

export interface EstimateFlags {
  readonly format: string;
  readonly checkpoint?: string;
  readonly shard?: Shard;
  readonly gpu?: boolean;
}

interface CountEstimate extends TimeEstimate {
  readonly coreHours?: number;
  readonly memoryBytes: number;
  readonly engine: string;
  readonly adapter?: string;
}

const GPU_SECONDS = 3;

function asText({ seconds, low, high, threads, coreHours, memoryBytes, engine, adapter }: CountEstimate): string {
  const where = `on ${adapter ?? `${threads} thread${threads === 1 ? "" : "s"}`}`;
  const doubt = `the search tree${engine === "frontier" ? ", with what its memo saves," : ""} is too uneven to tell how much more`;
  const time =
    seconds === undefined || high === undefined
      ? `more than ${describeDuration(low)} ${where}; ${doubt}`
      : `about ${describeDuration(seconds)} ${where} (${describeDuration(low)} to ${describeDuration(high)})`;
  const cost = coreHours === undefined ? "" : `Core-hours: ${describeRoughly(coreHours)}\n`;
  return `Time: ${time}\n${cost}Memory: about ${describeMemory(memoryBytes)}\n`;
}

/** An unknown figure is null. */
function asJson({ seconds, low, high, coreHours, ...rest }: CountEstimate): string {
  const figures = Object.entries({ seconds, low, high, coreHours });
  const rounded = figures.map(([name, value]) => [name, value === undefined ? null : Number(value.toPrecision(3))]);
  return `${JSON.stringify({ ...Object.fromEntries(rounded), ...rest })}\n`;
}

async function timeOnCpu(
  { job, plan }: StoredCount,
  ranges: readonly UnitRange[],
  options: RunOptions,
): Promise<TimeEstimate> {
  const kind = await findKind(`${job.kind.name} timer`);
  if (!kind)
    throw new BitpruneError(
      "UNSUPPORTED",
      `the time of units of the kind ${job.kind.name} can't be estimated on a CPU`,
    );
  return estimateTime(job, plan, ranges, openTimer(job, kind as TimerKind<unknown>, options), options);
}

/** Undefined for a count that a GPU leaves to the CPU. */
async function timeOnGpu(
  { job }: StoredCount,
  ranges: readonly UnitRange[],
  options: RunOptions,
): Promise<(TimeEstimate & { readonly adapter: string }) | undefined> {
  const [{ findGpu }, { CHECKING_THREADS }] = await Promise.all([
    import("../queens/jobs/gpu.js"),
    import("../queens/jobs/audit.js"),
  ]);
  const gpu = await findGpu(options);
  const found = await gpu.estimate(job, ranges, GPU_SECONDS);
  if (!found) return undefined;
  const { mean, margin } = found;
  const spread = Math.exp(Math.hypot(margin / mean || 0, Math.log(MACHINE_NOISE)));
  return { seconds: mean, low: mean / spread, high: mean * spread, threads: CHECKING_THREADS, adapter: gpu.name };
}

export async function printEstimate(session: Session, flags: EstimateFlags, request: CountRequest): Promise<void> {
  const { checkpoint, shard = WHOLE } = flags;
  const options = session.run;
  session.hideProgress();
  const saved = checkpoint === undefined ? undefined : readOwnCheckpoint(request, checkpoint, shard);
  const count = await (saved ? reopenCheckpoint(checkpoint as string, saved.header, options) : beginCount(request, ""));
  const { header, job } = count;
  const ranges = saved ? unitsLeft(saved) : unitsOfShard(header.units, shard);
  // The count too must start, read its input and plan.
  const startUp = process.uptime();
  const onGpu = flags.gpu ? await timeOnGpu(count, ranges, options) : undefined;
  const { seconds, low, high, threads } = onGpu ?? (await timeOnCpu(count, ranges, options));
  const foreseenBytes = memoryFor(threads, job.kind.runnerBytes?.(job.spec) ?? 0);
  const estimate: CountEstimate = {
    seconds: seconds === undefined ? undefined : startUp + seconds,
    low: startUp / MACHINE_NOISE + low,
    high: high === undefined ? undefined : startUp * MACHINE_NOISE + high,
    coreHours: seconds === undefined || onGpu ? undefined : (startUp + seconds * Math.min(threads, coreCount())) / 3600,
    threads,
    memoryBytes: Math.round(Math.max(1024 * process.resourceUsage().maxRSS, foreseenBytes)),
    engine: header.engine,
    adapter: onGpu?.adapter,
  };
  await session.write(flags.format === "json" ? asJson(estimate) : asText(estimate));
}
