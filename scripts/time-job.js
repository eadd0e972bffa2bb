// Times a job of the library on one thread, for bench:peers: `node scripts/time-job.js node|chromium JOB`.
// Starting Node or Chromium and loading the library are left out.
import { launchChromium } from "./chromium.js";
import { serve } from "./serve.js";

/**
 * It is sent to the page as text, so it uses nothing from this file.
 * @param {[entry: string, job: string]} task
 * @returns {Promise<string>}
 */
async function timeJob([entry, job]) {
  const library = await import(entry);
  const options = { threads: 1 };
  const lines = Array.from({ length: 200 }, (_, seed) => `${library.generateSudoku({ seed }).puzzle}\n`);
  const file = new Blob([lines.join("").repeat(5000)]);
  const langford = Array.from({ length: 12 }, (_, at) => at + 1).flatMap((gap) =>
    Array.from({ length: 23 - gap }, (_, place) => [`pair ${gap}`, place, place + gap + 1]),
  );
  /** @type {Record<string, () => Promise<unknown>>} */
  const jobs = {
    queens: () => library.countQueens(18, options),
    cover: () => library.countCovers({ options: langford }, { ...options, engine: "links" }),
    connect4: async () => (await library.solveConnect4("4444", options)).score,
    async sudoku() {
      let proper = 0;
      for await (const { status } of library.solveSudokus(file, options)) proper += Number(status === "unique");
      return proper;
    },
  };
  const start = performance.now();
  const answer = await jobs[job]?.();
  return `answer ${answer} in ${(performance.now() - start) / 1000} seconds`;
}

const [place, job = ""] = process.argv.slice(2);
if (place === "node") console.log(await timeJob(["bitprune", job]));
else {
  const [browser, server] = await Promise.all([launchChromium(), serve()]);
  const page = await browser.newPage();
  await page.goto(`${server.url}test/browser/page.html`);
  console.log(await page.evaluate(timeJob, /** @type {[string, string]} */ (["/dist/browser/index.js", job])));
  await browser.close();
  server.close();
}
