// Decides where a job's tasks run. Every job starts on the calling thread, so that a small one never
// pays for the pool, and moves to the pool for good once it has outstayed its budget.
import { messageOf } from "../errors.js";
import { onAbort } from "./abort.js";
import type { Job, Runner } from "./job.js";
import { checkRunOptions, type Placement, type RunOptions, stopError, threadCount, throwIfStopped } from "./options.js";
import type { PooledJob } from "./pool.js";
import { dueTurn, SLICE_MS } from "./turns.js";

/** Milliseconds that a job may spend on the calling thread: in all, and in one task before that is abandoned. */
interface Budget {
  readonly total: number;
  readonly task: number;
}

/** About half of what it costs to start the pool. */
const BRIEF: Budget = { total: 30, task: 30 };
/** Signals and timers wait for the task, so it must end well within half a second. */
const PATIENT: Budget = { total: Number.POSITIVE_INFINITY, task: 250 };
const ENDLESS: Budget = { total: Number.POSITIVE_INFINITY, task: Number.POSITIVE_INFINITY };
const NONE: Budget = { total: 0, task: 0 };

const OVER_BUDGET = Symbol("over budget");
let hasWarnedOfNoPool = false;

function budgetFor(placement: Placement, threads: number): Budget {
  if (placement === "caller") return ENDLESS;
  if (placement === "pool") return NONE;
  return placement === "owner" && threads === 1 ? PATIENT : BRIEF;
}

export class Executor<Task, Result> {
  readonly #job: Job<unknown, Task, Result>;
  readonly #options: RunOptions;
  readonly #threads: number;
  readonly #stopListening: () => void;
  #budget: Budget;
  #runner: Runner<Task, Result> | undefined;
  #pooled: PooledJob<Task, Result> | undefined;
  #spentMs = 0;
  #abandonAt = 0;
  #closed = false;

  constructor(job: Job<unknown, Task, Result>, options: RunOptions) {
    checkRunOptions(options);
    throwIfStopped(options.signal);
    this.#job = job;
    this.#options = options;
    this.#threads = threadCount(options);
    this.#budget = budgetFor(options.placement ?? "guest", this.#threads);
    this.#stopListening = onAbort(options.signal, this.#onAbort);
  }

  /** Called when `seats` has grown or the signal is aborted, so that a scheduler can look again. */
  onChange: () => void = () => {};

  get isOnPool(): boolean {
    return this.#pooled !== undefined;
  }

  /** How many tasks may be in flight now. */
  get seats(): number {
    return this.isOnPool ? this.#threads : 1;
  }

  async perform(task: Task): Promise<Result> {
    for (;;) {
      throwIfStopped(this.#options.signal);
      if (this.#pooled) return this.#pooled.perform(task);
      const turn = dueTurn();
      if (turn) {
        await turn;
        continue;
      }
      const result = this.#spentMs < this.#budget.total ? this.#performHere(task) : OVER_BUDGET;
      if (result !== OVER_BUDGET) return result;
      await this.#moveToPool();
    }
  }

  /** Stops whatever is still in flight. */
  close(): void {
    this.#closed = true;
    this.#runner = undefined;
    this.#pooled?.end();
    this.#stopListening();
  }

  readonly #onAbort = (): void => {
    this.#pooled?.end();
    this.onChange();
  };

  readonly #poll = (): void => {
    const { signal } = this.#options;
    if (signal?.aborted) throw stopError(signal);
    if (performance.now() > this.#abandonAt) throw OVER_BUDGET;
  };

  #performHere(task: Task): Result | typeof OVER_BUDGET {
    try {
      this.#abandonAt = performance.now() + this.#budget.task;
      this.#runner ??= this.#job.kind.open(this.#job.spec, this.#poll);
      const start = performance.now();
      this.#abandonAt = start + this.#budget.task;
      const result = this.#runner(task, start + SLICE_MS, true);
      this.#spentMs += performance.now() - start;
      return result;
    } catch (error) {
      this.#runner = undefined;
      if (error === OVER_BUDGET) return OVER_BUDGET;
      throw error;
    }
  }

  async #moveToPool(): Promise<void> {
    this.#runner = undefined;
    const { PooledJob } = await import("./pool.js");
    try {
      this.#pooled = new PooledJob(this.#job, this.#options.workerFile);
    } catch (error) {
      this.#budget = ENDLESS;
      if (hasWarnedOfNoPool || !this.#options.onWarning) return;
      hasWarnedOfNoPool = true;
      const reason = messageOf(error).split("\n")[0];
      this.#options.onWarning(`worker threads can't be started (${reason}), so searches run on the calling thread`);
    }
    if (this.#closed) this.close();
    this.onChange();
  }
}
