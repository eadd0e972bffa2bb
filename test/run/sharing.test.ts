// What jobs in one process share: the calling thread, the pool and perhaps a signal.
import { getEventListeners } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { listQueens } from "../../src/index.js";
import { runCount } from "../../src/run/count.js";
import { Seating } from "../../src/run/seating.js";
import { SLICE_MS } from "../../src/run/turns.js";
import { busyFor, squares } from "./toy-jobs.js";

const count = (spec, options) => runCount({ kind: squares, spec }, { placement: "caller", ...options });

function stoppedAtNextTurn() {
  const stop = new AbortController();
  setImmediate(() => stop.abort());
  return stop.signal;
}

test("jobs that share a signal add one listener, and leave none", async () => {
  const { signal } = new AbortController();
  const counts = Array.from({ length: 20 }, () => count({ units: 3 }, { signal }));
  expect(getEventListeners(signal, "abort")).toHaveLength(1);
  expect(await Promise.all(counts)).toEqual(Array(20).fill(5n));
  expect(getEventListeners(signal, "abort")).toHaveLength(0);
});

test("many small jobs at once give the event loop its turn", async () => {
  const signal = stoppedAtNextTurn();
  const counts = Array.from({ length: 50 }, () => count({ units: 1, unitMs: 4 }, { signal }));
  const results = await Promise.allSettled([...counts, count({ units: 1 }, { signal })]);
  expect(results.at(-1).reason).toMatchObject({ code: "ABORTED" });
});

test("so does a run of small jobs", async () => {
  const signal = stoppedAtNextTurn();
  const run = async () => {
    for (let job = 0; job < 50; job++) await count({ units: 1, unitMs: 4 }, { signal });
  };
  await expect(run()).rejects.toMatchObject({ code: "ABORTED" });
});

test("so does a list whose reader never waits", async () => {
  const stop = new AbortController();
  const readMs = 2;
  let read = 0;
  const run = async () => {
    // Large enough for long pages, since the end of a page gives a turn anyway.
    for await (const _solution of listQueens(14, { signal: stop.signal, placement: "caller" })) {
      if (read++ === 0) setImmediate(() => stop.abort());
      busyFor(readMs, () => {});
    }
  };
  await expect(run()).rejects.toMatchObject({ code: "ABORTED" });
  // The stop waits behind the turn that is already due, so two slices pass, with one read between them.
  // A slower machine only fits fewer reads into a slice.
  expect(read).toBeLessThanOrEqual(2 * Math.ceil(SLICE_MS / readMs) + 1);
});

test("a task waits for a thread, but not behind tasks that have no end in sight", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const seating = new Seating(2);
  const pools = [];
  const finishers = [];
  const start = () =>
    seating.seat((pool) => {
      pools.push(pool);
      return new Promise((finish) => finishers.push(finish));
    });
  for (let task = 0; task < 11; task++) start();
  await vi.advanceTimersByTimeAsync(500);
  expect(pools).toEqual([0, 0]);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(pools).toEqual([0, 0, 1, 1, 2, 2, 3, 3]);
  finishers[0]();
  await vi.advanceTimersByTimeAsync(1);
  expect(pools.slice(8)).toEqual([0]);
});
