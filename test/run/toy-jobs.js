// Small jobs that can misbehave on demand. This file is also the worker that serves them.
import { appendFileSync, readFileSync } from "node:fs";
import { isMainThread, threadId } from "node:worker_threads";
import { BitpruneError } from "../../dist/src/errors.js";
import { countKind } from "../../dist/src/run/count-job.js";
import { taskServer } from "../../dist/src/run/serve.js";

export const workerFile = new URL(import.meta.url).href;

export function busyFor(milliseconds, poll) {
  for (const end = performance.now() + milliseconds; performance.now() < end; ) poll();
}

/** Unit u is worth u². */
export const squares = countKind({
  name: "squares",
  parse: (data) => data,
  plan: ({ units }) => ({ units }),
  openUnits:
    ({ unitMs = 0, deaf, fatalUnit, deaths, log, refusedUnit }, poll) =>
    (unit) => {
      busyFor(unitMs, deaf ? () => {} : poll);
      if (unit === refusedUnit) throw new BitpruneError("LIMIT_EXCEEDED", "refused");
      if (unit === fatalUnit && !isMainThread) {
        appendFileSync(log, "x");
        if (readFileSync(log).length <= deaths) process.exit(1);
      }
      return BigInt(unit) ** 2n;
    },
});

/** A task gives `pages` pages, each of which says where it was made. */
export const pager = {
  name: "pager",
  open:
    (_spec, poll) =>
    ({ id, pages = 1, next = 0, pageMs = 0 }) => {
      busyFor(pageMs, poll);
      const rest = next + 1 < pages ? { id, pages, next: next + 1, pageMs } : undefined;
      return { page: { label: `${id}.${next}`, threadId }, rest };
    },
};

export const perform = taskServer(async (name) => ({ squares, pager })[name]);
