// How the jobs of every solver behave inside a larger program.

import { spawnSync } from "node:child_process";
import { getEventListeners } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { packing, queens } from "../../bench/generators/cover.js";
import { countCovers, countQueens, listCovers, listQueens, solveConnect4, solveSudokus } from "../../src/index.js";
import { runCount } from "../../src/run/count.js";
import { SLICE_MS } from "../../src/run/steps.js";
import { busyFor, squares, workerFile } from "../run/toy-jobs.js";
import { P, S } from "../sudoku/samples.js";
import { collect } from "../support/collect.js";
import { COMMAND, scratchFolder, startNode } from "../support/command.js";

function* forever(item) {
  for (;;) yield item;
}

async function drain(items) {
  for await (const _item of items);
}

const LARGE_JOBS = {
  "queens by the join": (options) => countQueens(27, options),
  "queens by backtracking": (options) => countQueens(32, options),
  "a count of covers": (options) => countCovers(queens(30), options),
  "a list of covers": (options) => drain(listCovers(queens(30), options)),
  Sudokus: (options) => drain(solveSudokus(forever(P), options)),
  "Connect Four": (options) => solveConnect4("", options),
};

describe.each(Object.entries(LARGE_JOBS))("beside %s", (_name, start) => {
  test.each(["caller", "pool"])("a small job finishes (%s)", async (placement) => {
    const stop = new AbortController();
    const large = Promise.allSettled(Array.from({ length: 9 }, () => start({ placement, signal: stop.signal })));
    await new Promise((resolve) => setTimeout(resolve, 200));
    expect(await countQueens(12, { placement })).toBe(14_200n);
    stop.abort();
    expect(new Set((await large).map(({ reason }) => reason?.code))).toEqual(new Set(["ABORTED"]));
  });
});

describe("planning gives the event loop its turn", () => {
  /** How many of 100 calls had begun to plan at the first turn. `begin` is a mock that planning calls. */
  async function begunAtFirstTurn(call, begin) {
    const stop = new AbortController();
    const turn = new Promise((resolve) => setImmediate(() => resolve(begin.mock.calls.length)));
    const calls = Promise.allSettled(Array.from({ length: 100 }, () => call(stop.signal)));
    const begun = await turn;
    await vi.waitUntil(() => begin.mock.calls.length > 0);
    stop.abort();
    await calls;
    return begun;
  }

  test.each([
    // `auto` would reuse a kernel for so small a problem.
    ["countCovers", (signal) => countCovers(packing([4, 4], ["##"], false), { signal, engine: "links" })],
    ["listCovers", (signal) => listCovers(packing([4, 4], ["##"], false), { signal }).next()],
    ["countQueens", (signal) => countQueens(8, { signal })],
    ["listQueens", (signal) => listQueens(8, { signal }).next()],
    ["solveSudokus", (signal) => solveSudokus([P], { signal }).next()],
  ])("in %s, whose every kernel takes half a slice to make", async (_name, call) => {
    await call(undefined);
    const { Instance } = WebAssembly;
    const begin = vi.spyOn(WebAssembly, "Instance").mockImplementation(function slowInstance(...args) {
      busyFor(SLICE_MS / 2);
      return new Instance(...args);
    });
    onTestFinished(() => begin.mockRestore());
    expect(await begunAtFirstTurn(call, begin)).toBeLessThanOrEqual(6);
  });

  test("in the plan of any split", async () => {
    const plan = vi.fn(() => busyFor(SLICE_MS / 2) ?? { units: 1 });
    const call = (signal) => runCount({ kind: { ...squares, plan }, spec: {} }, { signal });
    expect(await begunAtFirstTurn(call, plan)).toBeLessThanOrEqual(6);
  });
});

const LISTS = {
  listQueens: (options) => listQueens(9, options),
  listCovers: (options) => listCovers(queens(9), options),
  solveSudokus: (options) => solveSudokus(Array(500).fill(P), options),
};

describe.each(Object.entries(LISTS))("%s", (_name, list) => {
  test("yields nothing after an abort", async () => {
    for (const before of [0, 1, 100]) {
      const stop = new AbortController();
      const items = list({ signal: stop.signal });
      for (let read = 0; read < before; read++) expect((await items.next()).done).toBe(false);
      stop.abort();
      await expect(items.next()).rejects.toMatchObject({ code: "ABORTED" });
    }
  });

  test("shares one listener of a signal, and leaves none", async () => {
    const { signal } = new AbortController();
    const lists = Array.from({ length: 12 }, () => list({ signal }));
    await Promise.all(lists.map((items) => items.next()));
    expect(getEventListeners(signal, "abort")).toHaveLength(1);
    await Promise.all(lists.map(drain));
    expect(getEventListeners(signal, "abort")).toHaveLength(0);
  });
});

test("an iterator that is dropped is closed, with its source", async () => {
  const program = `
    import { getEventListeners } from "node:events";
    import { setTimeout } from "node:timers/promises";
    import { listCovers, listQueens, solveSudokus } from "bitprune";
    const { signal } = new AbortController();
    let isSourceOpen = true;
    function* puzzles() {
      try { for (;;) yield "${P}"; } finally { isSourceOpen = false; }
    }
    const problem = { options: Array.from({ length: 200 }, (_, option) => [option % 20]) };
    const options = { signal, placement: "pool" };
    let lists = [listQueens(16, options), listCovers(problem, options), solveSudokus(puzzles(), options)];
    await Promise.all(lists.map((list) => list.next()));
    const state = () => [getEventListeners(signal, "abort").length, isSourceOpen].join();
    console.log(state());
    lists = undefined;
    for (let round = 0; round < 500 && state() !== "0,false"; round++) await setTimeout(10, gc());
    console.log(state());`;
  const { stdout } = await startNode(["--expose-gc", "--input-type=module", "-e", program]).ended;
  expect(stdout).toBe("1,true\n0,false\n");
});

describe("from another realm, as under jest", () => {
  const foreign = (source) => runInNewContext(source, { P });

  test.each([
    ["puzzles", "P"],
    ["bytes", "Uint8Array.from(P + '\\n', (char) => char.charCodeAt(0))"],
  ])("a source of %s gives a result while it waits for more", async (_name, item) => {
    const source = foreign(`(async function* () { yield ${item}; await new Promise(() => {}); })()`);
    expect(await collect(solveSudokus(source), 1)).toMatchObject([{ solution: S }]);
  });

  test("lists, bytes and objects are read", async () => {
    const bytes = foreign("Uint8Array.from(P, (char) => char.charCodeAt(0))");
    expect(await collect(solveSudokus(bytes))).toMatchObject([{ solution: S }]);
    expect(await countCovers(foreign("({ options: [['a'], ['b'], ['a', 'b']] })"))).toBe(2n);
    expect(await countQueens(8, foreign("({ place: [[0, 0]] })"))).toBe(4n);
  });
});

describe("where threads can't start", () => {
  test("every solver runs on the calling thread, with one warning", async () => {
    const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
    const program = `
      import { countCovers, countQueens, solveConnect4, solveSudokus } from "bitprune";
      const options = { placement: "background", onWarning: console.log };
      console.log(String(await countQueens(10, options)), String(await countCovers({ options: [[1], [1]] }, options)));
      console.log((await solveSudokus(["${P}"], options).next()).value.status);
      console.log(String((await solveConnect4("44553", options)).score));`;
    const { stdout } = await startNode([flag, "--allow-fs-read=*", "--input-type=module", "-e", program]).ended;
    expect(stdout).toMatch(/^worker threads can't be started .* calling thread\n724 2\nunique\n-18\n$/);
  });

  test.skipIf(process.platform === "win32").each([26, 36])(
    "threads leave the command descriptors for its files, under ulimit -n %i",
    (limit) => {
      // A fast machine solves a tenth of these before it asks for a thread.
      const folder = scratchFolder({ "a.txt": `${P}\n`.repeat(600_000), "b.gz": gzipSync(`${P}\n`) });
      const command = [process.execPath, COMMAND, "sudoku", "solve", "a.txt", "b.gz", "--threads", "4", "-o", "out"];
      const shell = ["-c", `ulimit -n ${limit}; exec "$@"`, "sh", ...command];
      expect(spawnSync("sh", shell, { cwd: folder, encoding: "utf8" })).toMatchObject({
        status: 0,
        stderr: expect.stringContaining("raise ulimit -n"),
      });
      expect(readFileSync(join(folder, "out"), "utf8") === `${S}\n`.repeat(600_001)).toBe(true);
    },
  );

  test("a job runs on those that did, with a warning", async () => {
    const onlyOne = `import { mkdirSync } from "node:fs";
      mkdirSync(new URL("first", import.meta.url));
      export { serve } from ${JSON.stringify(workerFile)};`;
    const warnings = [];
    const options = {
      workerFile: join(scratchFolder({ "only-one.mjs": onlyOne }), "only-one.mjs"),
      placement: "pool",
      threads: 3,
      onWarning: (message) => warnings.push(message),
    };
    expect(await runCount({ kind: squares, spec: { units: 100, unitMs: 10 } }, options)).toBe(328_350n);
    expect(warnings).toEqual([expect.stringMatching(/^some worker threads can't be started .*EEXIST/)]);
  });
});
