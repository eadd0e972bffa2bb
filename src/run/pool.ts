// The calling thread's side of the pool. Jobs share it, and each bounds its own tasks in flight.
import { setMaxListeners } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Piscina } from "piscina";
import { BitpruneError, messageOf } from "../errors.js";
import type { Job } from "./job.js";
import { JobBoard, type Reply, type Request } from "./messages.js";
import { mostThreads } from "./options.js";
import { Seating } from "./seating.js";

const ATTEMPTS = 3;
/** Idle workers never keep a program alive; this only bounds how long they hold memory. */
const IDLE_MS = 2000;
/** How long a task of an ended job has to notice before its thread is destroyed. */
const GRACE_MS = 300;

const pools = new Map<string, Piscina<Request, Reply>>();
/** Why a pool was destroyed, which its tasks are not told. */
const breakdowns = new WeakMap<Piscina<Request, Reply>, unknown>();
const seating = new Seating(mostThreads());
let lastJobId = 0;

/** Found through the package's name, which also works from a bundle that has bitprune installed beside it. */
function builtWorker(): string {
  return join(createRequire(import.meta.url).resolve("bitprune/package.json"), "../dist/src/worker.js");
}

function poolFor(workerFile: string, number: number): Piscina<Request, Reply> {
  const key = `${number} ${workerFile}`;
  const running = pools.get(key);
  if (running) return running;
  // `require` is the quicker way to load CommonJS, and bundlers leave it alone.
  const library: { Piscina: typeof Piscina } = createRequire(builtWorker())("piscina");
  const pool = new library.Piscina<Request, Reply>({
    filename: workerFile,
    name: "perform",
    minThreads: 0,
    maxThreads: mostThreads(),
    idleTimeout: IDLE_MS,
    stricterFIFO: true,
    recordTiming: false,
    // The program's own flags, such as --input-type, can keep a worker from starting.
    execArgv: [],
  });
  // A worker failed outside a task, so queued tasks might wait for ever. Destroying the pool fails them into a retry.
  pool.on("error", (error: unknown) => {
    if (pools.get(key) !== pool) return;
    pools.delete(key);
    breakdowns.set(pool, error);
    void pool.destroy();
  });
  pools.set(key, pool);
  return pool;
}

/** One job's use of the pool. */
export class PooledJob<Task, Result> {
  readonly #workerFile: string;
  readonly #board: JobBoard;
  readonly #kind: string;
  readonly #id: number = ++lastJobId;
  readonly #lastResort: AbortController = new AbortController();

  /** Throws if there can be no pool, as in a bundle without `node_modules`. */
  constructor(job: Job<unknown, Task, Result>, workerFile: string | undefined) {
    this.#workerFile = workerFile ?? builtWorker();
    poolFor(this.#workerFile, 0);
    this.#kind = job.kind.name;
    this.#board = JobBoard.holding(job.spec);
    setMaxListeners(0, this.#lastResort.signal);
  }

  async perform(task: Task): Promise<Result> {
    const request = { jobId: this.#id, kind: this.#kind, board: this.#board.memory, task };
    const reply = await seating.seat((poolNumber) => this.#deliver(request, poolNumber));
    if ("code" in reply) throw new BitpruneError(reply.code, reply.message);
    return reply.result as Result;
  }

  end(): void {
    this.#board.end();
    setTimeout(() => this.#lastResort.abort(), GRACE_MS).unref();
  }

  /** Tasks are pure, so one whose worker died can simply be run again. */
  async #deliver(request: Request, poolNumber: number): Promise<Reply> {
    if (this.#board.ended) return { code: "ABORTED", message: "the job has ended" };
    for (let attempt = 1; ; attempt++) {
      const pool = poolFor(this.#workerFile, poolNumber);
      try {
        return await pool.run(request, { signal: this.#lastResort.signal });
      } catch (error) {
        if (attempt < ATTEMPTS && !this.#board.ended) continue;
        const cause = breakdowns.get(pool) ?? error;
        const message = `a piece of the search failed ${attempt} times, so there is no result: ${messageOf(cause)}`;
        throw new BitpruneError("WORKER_FAILED", message, { cause });
      }
    }
  }
}
