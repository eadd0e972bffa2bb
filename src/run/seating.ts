// Which pool a task goes to, and when. One pool nearly always serves. But a task can't be interrupted, and one of
// N = 32 may last for years, so a pool in which every thread has a long task is passed over for a spare one.

/** Tasks that can be left part-way end in a tenth of this. */
const LONG_TASK_MS = 1000;
/** Bounds the threads, however many long jobs there are. */
const MOST_POOLS = 4;

interface Load {
  tasks: number;
  longTasks: number;
}

export class Seating {
  readonly #threadsPerPool: number;
  readonly #loads: Load[] = Array.from({ length: MOST_POOLS }, () => ({ tasks: 0, longTasks: 0 }));
  readonly #waiting: ((pool: number) => void)[] = [];

  constructor(threadsPerPool: number) {
    this.#threadsPerPool = threadsPerPool;
  }

  /** Runs a task, in order of arrival, once a pool has a thread for it. Pools are numbered from 0. */
  async seat<Result>(task: (pool: number) => Promise<Result>): Promise<Result> {
    const pool = await new Promise<number>((resolve) => {
      this.#waiting.push(resolve);
      this.#admit();
    });
    const load = this.#loads[pool] as Load;
    let isLong = false;
    const timer = setTimeout(() => {
      isLong = true;
      load.longTasks++;
      this.#admit();
    }, LONG_TASK_MS).unref();
    try {
      return await task(pool);
    } finally {
      clearTimeout(timer);
      load.tasks--;
      if (isLong) load.longTasks--;
      this.#admit();
    }
  }

  #admit(): void {
    const pool = this.#loads.findIndex(({ longTasks }) => longTasks < this.#threadsPerPool);
    const load = this.#loads[pool];
    while (load && load.tasks < this.#threadsPerPool && this.#waiting.length > 0) {
      load.tasks++;
      this.#waiting.shift()?.(pool);
    }
  }
}
