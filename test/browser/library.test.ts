import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { sparseSudokus } from "../../bench/generators/sudoku.js";
import * as inNode from "../../src/index.js";
import { P, S, solveAll, Z } from "../sudoku/samples.js";
import { ROOT, runProgram } from "../support/command.js";
import { describeInBrowser } from "./support.js";

const SOLVERS = ["queens", "cover", "sudoku", "game"];

describeInBrowser("the library", (open) => {
  /** Runs `action(library, argument)` in a page, and gives its result and the page. */
  async function run(action, argument, { entry = "index", path = "page" } = {}) {
    const page = await open(`test/browser/${path}.html`);
    const requests = [];
    let workers = 0;
    page.on("request", (request) => requests.push(request.url())).on("worker", () => workers++);
    const library = await page.evaluateHandle(`import("/dist/browser/${entry}.js")`);
    return { result: await library.evaluate(action, argument), requests, workers };
  }

  test("has the exports that it has in Node, without isolation", async () => {
    const { result } = await run((library) => [Object.keys(library), crossOriginIsolated]);
    expect(result).toEqual([Object.keys(inNode).sort(), false]);
  });

  test("every solver runs on workers, and the page gets its turns", async () => {
    const { result, workers } = await run(async (library, puzzle) => {
      const [warnings, fractions] = [[], []];
      const options = { threads: 2, placement: "pool", onWarning: (message) => warnings.push(message) };
      let turns = 0;
      setInterval(() => turns++, 1);
      const problem = library.parseCover("a b\na\nb\na b");
      const answers = await Promise.all([
        library.countQueens(15, { ...options, onProgress: ({ fraction }) => fractions.push(fraction) }),
        Array.fromAsync(library.listQueens(4, options)),
        library.countCovers(problem, options),
        Array.fromAsync(library.listCovers(problem, options)).then((covers) => covers.length),
        Array.fromAsync(library.solveSudokus([puzzle], options)),
        library.findCover({ options: [["a"], ["a", "b"]] }, options),
        library.explainCover(problem, options).then(({ status }) => status),
        Array.fromAsync(library.cheapestCovers({ options: [["a"], ["a"]], costs: [2, 1] }, options)),
        library.solveConnect4("414726666733371626411523321271772", options).then(({ score }) => score),
      ]);
      return { answers, warnings, last: fractions.at(-1), hadTurns: turns > 1 };
    }, P);
    const queens = [
      [1, 3, 0, 2],
      [2, 0, 3, 1],
    ];
    const answers = [
      2279184n,
      queens,
      2n,
      2,
      [{ line: 1, status: "unique", solution: S }],
      [1],
      "solvable",
      [{ cost: 1, options: [1] }],
      -2,
    ];
    expect(result).toEqual({ answers, warnings: [], last: 1, hadTurns: true });
    expect(workers).toBeGreaterThanOrEqual(SOLVERS.length);
  });

  test("a signal stops a long search, a list is lazy, and the next call is right", async () => {
    const { result } = await run(async ({ countQueens, listQueens, solveConnect4 }) => {
      const long = [
        countQueens(23, { signal: AbortSignal.timeout(300) }),
        solveConnect4("", { signal: AbortSignal.timeout(300) }),
      ];
      const codes = await Promise.all(long.map((job) => job.catch(({ code }) => code)));
      for await (const first of listQueens(20))
        return [codes, first.length, await countQueens(10, { placement: "pool" })];
    });
    expect(result).toEqual([["TIMEOUT", "TIMEOUT"], 20, 724n]);
  });

  test("a File or a ReadableStream gives what Node gives, in any encoding", async () => {
    const text = `név,puzzle\n${sparseSudokus(3000, 1)
      .map((puzzle) => `"é, €",${puzzle}\n`)
      .join("")}x,${Z.slice(1)}€\n`;
    const files = [
      Buffer.from(text),
      Buffer.from(text.replaceAll("€", "\x80"), "latin1"),
      gzipSync(Buffer.from(`\uFEFF${text}`, "utf16le")),
      Buffer.from(`<opensudoku><game data="${Z}"/></opensudoku>`),
    ];
    const read = await run(
      async ({ solveSudokus }, saved) => {
        const sources = saved.map((text) => new File([Uint8Array.from(atob(text), (char) => char.charCodeAt(0))], "a"));
        const all = (source) => Array.fromAsync(solveSudokus(source, { placement: "pool" }));
        const damaged = await all(sources[2].slice(0, 500)).catch(({ message }) => message);
        return JSON.stringify([await Promise.all([...sources, sources[0].stream()].map(all)), damaged]);
      },
      files.map((bytes) => bytes.toString("base64")),
    );
    const expected = await Promise.all([...files, files[0]].map((bytes) => solveAll(bytes)));
    expect(JSON.parse(read.result)).toEqual([expected, expect.stringMatching(/gzip data is damaged/)]);
  });

  test("synchronous functions work in the page and in its own worker", async () => {
    const calls = ({ generateSudoku, solveSudokuList, rateSudoku, searchTree }) => {
      const { puzzle } = generateSudoku({ seed: 3, level: "hard" });
      return [
        puzzle,
        solveSudokuList([puzzle]),
        rateSudoku(puzzle),
        searchTree([
          [3, 5],
          [2, 9],
        ]),
      ];
    };
    const { result } = await run(async (library, source) => {
      const script = `import * as library from "${location.origin}/dist/browser/index.js";
        postMessage([(${source})(library), await library.countQueens(9, { placement: "pool" })]);`;
      const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
        type: "module",
      });
      const { data } = await new Promise((resolve, reject) =>
        Object.assign(worker, { onmessage: resolve, onerror: reject }),
      );
      return [new Function(`return ${source}`)()(library), ...data];
    }, String(calls));
    expect(result).toEqual([calls(inNode), calls(inNode), 352n]);
  });

  test("where workers are forbidden, it searches in slices and says so", async () => {
    const { result } = await run(
      async ({ countQueens }) => {
        const warnings = [];
        let turns = 0;
        setInterval(() => turns++, 1);
        return [await countQueens(17, { onWarning: (message) => warnings.push(message) }), warnings, turns > 3];
      },
      undefined,
      { path: "no-workers" },
    );
    expect(result).toEqual([95815104n, [expect.stringMatching(/can't be started.*calling thread/)], true]);
  });

  test("where WebAssembly is forbidden, the error says what to allow", async () => {
    const { result } = await run(
      ({ countQueens }) => countQueens(15).catch(({ code, message }) => `${code}: ${message}`),
      undefined,
      { path: "no-wasm" },
    );
    expect(result).toMatch(/^UNSUPPORTED: .*'wasm-unsafe-eval'/);
  });

  test("what needs Node is unsupported", async () => {
    const { result } = await run(({ countQueens, BitpruneError }) =>
      Promise.all(
        [{ checkpoint: "a" }, { queue: "redis://localhost" }].map((options) =>
          countQueens(8, options).catch((error) => error instanceof BitpruneError && error.code),
        ),
      ),
    );
    expect(result).toEqual(["UNSUPPORTED", "UNSUPPORTED"]);
  });

  test("a solver's entry loads no other solver, and no script for workers until they are needed", async () => {
    const { result, requests } = await run(({ countQueens }) => countQueens(6, { placement: "caller" }), undefined, {
      entry: "queens",
    });
    expect(result).toBe(4n);
    expect(requests.filter((url) => /sudoku|cover|game|threads|gpu/.test(url))).toEqual([]);
  });
});

describeInBrowser(
  "the browser's WebGPU",
  (open) => {
    test("counts queens", async () => {
      const page = await open("test/browser/page.html");
      const library = await page.evaluateHandle('import("/dist/browser/queens.js")');
      const result = await library.evaluate(async ({ countQueens }) => {
        const warnings = [];
        return [await countQueens(9, { gpu: true, onWarning: (message) => warnings.push(message) }), warnings];
      });
      expect(result).toEqual([352n, [expect.stringMatching(/software adapter/)]]);
    });
  },
  ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
);

test("the solvers' entries make up the whole package", async () => {
  const source = `for (const name of ${JSON.stringify(SOLVERS)}) console.log(Object.keys(await import(\`bitprune/\${name}\`)).join("\\n"));`;
  const { stdout } = await runProgram(source);
  expect(new Set(stdout.trim().split("\n"))).toEqual(new Set(Object.keys(inNode)));
});

test.each(["bitprune", "bitprune/sudoku"])("solving and generating from %s bundle to under 60 kB gzipped", (entry) => {
  const stdin = { contents: `export { generateSudoku, solveSudoku } from "${entry}";`, resolveDir: ROOT };
  const { outputFiles, warnings } = buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false });
  expect(warnings).toEqual([]);
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(60_000);
});
