// What a submitter knows of the workers: how many threads can help, and which workers can't.
import { BitpruneError } from "../../errors.js";
import type { RunOptions } from "../options.js";
import type { Report } from "./messages.js";
import type { Attendee } from "./store.js";

export class Crew {
  readonly #queueName: string;
  readonly #options: RunOptions;
  /** Why each worker's latest job failed. */
  readonly #failures: Map<string, string> = new Map();
  readonly #warnedOf: Set<string> = new Set();
  #isWaiting = false;

  constructor(queueName: string, options: RunOptions) {
    this.#queueName = queueName;
    this.#options = options;
  }

  note(report: Report): void {
    if ("failure" in report) this.#failures.set(report.worker, report.failure);
    else this.#failures.delete(report.worker);
  }

  /** One worker that fails, or is too old, only earns a warning. Throws if all of them do. */
  threadsOf(workers: readonly Attendee[]): number {
    if (workers.length === 0 && !this.#isWaiting) {
      this.#options.onWarning?.(`no workers on ${this.#queueName}: waiting for one (run: bitprune worker --queue URL)`);
    }
    this.#isWaiting = workers.length === 0;
    const failing = workers.filter(({ name }) => this.#failures.has(name));
    for (const { name } of failing) {
      const complaint = `worker ${name} can't do this count: ${this.#failures.get(name)}`;
      if (failing.length === workers.length) {
        throw new BitpruneError("WORKER_FAILED", `${complaint}\nNo other worker can. The finished work is kept.`);
      }
      if (!this.#warnedOf.has(name)) this.#options.onWarning?.(complaint);
      this.#warnedOf.add(name);
    }
    // Failing workers count too, because each of their threads holds on to a job for a while.
    return workers.reduce((total, { threads }) => total + threads, 0);
  }
}
