import { coreCount, memoryLimit } from "#platform";
import { BitpruneError, quote } from "../errors.js";
import { wholeNumber } from "../validate.js";

/** How far a job has come. */
export interface Progress {
  /** Units of a search, or records of a batch, that are finished. */
  readonly done: number;
  /** How many there are in all, if that is known. */
  readonly total?: number;
  /** The estimated share of the work that is finished, from 0 to 1. Unlike `done`, it allows for uneven units. */
  readonly fraction?: number;
}

/** The option that every function takes. */
export interface WarningOptions {
  /** Called for anything odd that does not stop the call, such as a misspelt option. */
  readonly onWarning?: (message: string) => void;
}

/** Options that every asynchronous call takes. */
export interface RunOptions extends WarningOptions {
  /** The most threads that search at once. By default, the cores that the process may use. Results don't depend on it. */
  readonly threads?: number;
  /** Stops the job, which then fails with the code `ABORTED`, or `TIMEOUT` for `AbortSignal.timeout`. */
  readonly signal?: AbortSignal;
  /** Called as work is finished. */
  readonly onProgress?: (progress: Progress) => void;
  /** @internal */
  readonly placement?: Placement;
  /** @internal Another entry file for the workers than src/worker.ts. */
  readonly workerFile?: string;
}

/** Options of a call that lists solutions. */
export interface ListOptions extends RunOptions {
  /** Stops after this many. */
  readonly limit?: number;
}

/**
 * Where tasks run.
 * - `guest`: on the calling thread for a moment, then on the pool. The library's default.
 * - `owner`: the calling thread has nothing else to do, so it may be the one thread of `threads: 1`.
 * - `background`: on the pool from the start, unless no thread can be started.
 * - `caller`, `pool`: there and nowhere else.
 */
export type Placement = "guest" | "owner" | "background" | "caller" | "pool";

export const RUN_OPTIONS = ["threads", "signal", "onProgress", "onWarning"] as const;

/** Threads beyond the cores add only memory and start-up time, so at most `max(4, 2 × cores)` start. */
export function maxThreads(): number {
  return Math.max(4, 2 * coreCount());
}

export function threadCount({ threads }: RunOptions): number {
  return threads === undefined ? coreCount() : Math.min(wholeNumber("threads", threads, 1), maxThreads());
}

/** About what Node itself takes, for the process and for each thread. */
const PROCESS_BYTES: number = 64 * 2 ** 20;
const THREAD_BYTES: number = 16 * 2 ** 20;

/** The memory of a process whose threads each have a runner of that size. */
export function memoryFor(threads: number, runnerBytes: number): number {
  return PROCESS_BYTES + threads * (THREAD_BYTES + runnerBytes);
}

export function describeMemory(bytes: number): string {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e7) * 10} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** `threadCount`, but by default no more than fit in memory, since a container kills a process that passes its limit. */
export function threadsWithinMemory(options: RunOptions, runnerBytes: number): number {
  const wanted = threadCount(options);
  const fitting = Math.max(1, Math.floor((memoryLimit() - PROCESS_BYTES) / (THREAD_BYTES + runnerBytes)));
  if (wanted <= fitting) return wanted;
  const [need, limit] = [memoryFor(wanted, runnerBytes), memoryLimit()].map(describeMemory);
  const outcome = options.threads === undefined ? `so it runs on ${fitting}` : `so consider ${fitting}`;
  warnOnce(options, `${wanted} threads may need ${need} for this search, and the process may use ${limit}, ${outcome}`);
  return options.threads === undefined ? fitting : wanted;
}

export function limitOf({ limit }: ListOptions): number {
  return limit === undefined || limit === Infinity ? Infinity : wholeNumber("limit", limit, 0);
}

export function checkRunOptions(options: RunOptions): void {
  if (options.threads !== undefined) wholeNumber("threads", options.threads, 1);
  if (options.signal !== undefined && typeof options.signal?.addEventListener !== "function") {
    throw new BitpruneError("INVALID_ARGUMENT", `signal must be an AbortSignal, not ${quote(options.signal)}`);
  }
  for (const name of ["onProgress", "onWarning"] as const) {
    if (options[name] !== undefined && typeof options[name] !== "function") {
      throw new BitpruneError("INVALID_ARGUMENT", `${name} must be a function, not ${quote(options[name])}`);
    }
  }
}

const warningsGiven = new Set<string>();

/** For a warning about the process, which every later job would only repeat. */
export function warnOnce({ onWarning }: RunOptions, message: string): void {
  if (!onWarning || warningsGiven.has(message)) return;
  warningsGiven.add(message);
  onWarning(message);
}
