// Uses examples/playground as a visitor would. Expected answers come from the library in Node, or from the rules.
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";

import { COLUMNS, PIECES, regionsOf, tilingProblem } from "../../examples/playground/tiling/pentominoes.js";
import { centred, SHAPES } from "../../examples/playground/tiling/shapes.js";
import { serve } from "../../scripts/serve.js";
import { generateSudoku, hintSudoku, rateSudoku, solveConnect4, solveSudoku, sudokuSteps } from "../../src/index.js";
import { describeInBrowser } from "./support.js";

const { puzzle, solution } = generateSudoku({ seed: 1, level: "hard" });
const MARKUP = "<img src=x onerror=a()>";
const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

const rowsOf = (cells) => cells.match(/.{9}/g);
const indexOf = (name) => (name[1] - 1) * 9 + (name[3] - 1);
const soon = (read) => expect.poll(read, { timeout: 40_000, interval: 20 });

test("the pentominoes have their 2,056 places in a 6×10 rectangle", () => {
  expect(tilingProblem(centred(SHAPES["6 × 10"]), false).placements).toHaveLength(2056);
});

test.each(["", "examples/playground"])("the server leads from /%s to the playground", async (path) => {
  const server = await serve(undefined, "examples/playground");
  onTestFinished(server.close);
  const { url, status } = await fetch(server.url + path);
  expect([url, status]).toEqual([`${server.url}examples/playground/`, 200]);
});

describeInBrowser("the playground", (open) => {
  async function visit(job, options) {
    const page = await open(`examples/playground/#${job}`, { reducedMotion: "reduce", ...options });
    const cells = page.locator(`#${job}-board [role=gridcell]`);
    await cells.first().waitFor();
    onTestFinished(async () => {
      const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      expect(new Set(loaded.map((url) => new URL(url).host))).toEqual(new Set([new URL(page.url()).host]));
    });
    return {
      page,
      cells,
      text: (id) => soon(() => page.locator(`#${job}-${id}`).textContent()),
      click: (name) => page.getByRole("button", { name, exact: true }).click(),
      cellsWith: (selector) =>
        cells.evaluateAll((all, wanted) => all.flatMap((cell, at) => (cell.matches(wanted) ? [at] : [])), selector),
      async type(...keys) {
        for (const key of keys) await page.keyboard.press(key);
      },
    };
  }

  const digitsOn = async (cells) =>
    (await cells.evaluateAll((all) => all.map((cell) => /: (\d)/.exec(cell.ariaLabel)?.[1] ?? "."))).join("");

  test("Sudoku: makes a puzzle by level, takes a pasted one, and plays it by keyboard with hints", async () => {
    const { page, cells, text, click, cellsWith, type } = await visit("sudoku");
    await click("Expert");
    await text("status").toContain("Expert puzzle");
    const made = await digitsOn(cells);
    expect(rateSudoku(made).level).toBe("expert");

    const paste = async (pasted) => {
      await page.getByLabel("A puzzle as text").fill(pasted);
      await click("Load");
    };
    await paste(MARKUP);
    await text("text-status").toContain(rateSudoku(MARKUP).reason);
    expect([await digitsOn(cells), await page.locator("main img").count()]).toEqual([made, 0]);
    await paste(`77${".".repeat(79)}`);
    await text("status").toContain("r1c1 and r1c2 are both 7");
    expect(await cellsWith(".wrong")).toEqual([0, 1]);

    await paste(rowsOf(puzzle).join(" |\n").replaceAll(".", "0"));
    await text("status").toContain("Hard puzzle");
    const blank = puzzle.indexOf(".");
    const wrongDigit = String((solution[blank] % 9) + 1);
    await type("ArrowDown", "ArrowUp", "n", "4", "2", "n");
    expect(await cells.nth(blank).getAttribute("aria-label")).toContain("notes 2 4");
    await type(wrongDigit, "h");
    await text("status").toContain(`is not ${wrongDigit}.`);
    expect(await cellsWith(".wrong")).toEqual([blank]);
    await type("Delete", "h");
    const hint = hintSudoku(puzzle);
    await text("status").toContain(hint.text);
    expect(await cellsWith(".pattern")).toEqual(hint.cells.map(indexOf));
    expect(await cellsWith(".target")).toEqual([indexOf(hint.place[0].cell)]);
    await type(hint.place[0].digit);
    expect(await digitsOn(cells)).toBe([...puzzle].with(indexOf(hint.place[0].cell), hint.place[0].digit).join(""));
    await type("u");
    expect(await digitsOn(cells)).toBe(puzzle);

    // Hints must get past the steps that only remove candidates.
    expect([...sudokuSteps(puzzle)].some(({ remove }) => remove.length > 0)).toBe(true);
    const struck = await page.evaluate(async () => {
      const hintButton = document.getElementById("sudoku-hint");
      let count = 0;
      for (let turn = 0; turn < 200 && hintButton.ariaDisabled === "false"; turn++) {
        hintButton.click();
        await new Promise((resolve) => new MutationObserver(resolve).observe(hintButton, { childList: true }));
        count += document.querySelectorAll(".struck").length;
        hintButton.click();
      }
      return count;
    });
    expect([await digitsOn(cells), struck > 0]).toEqual([solution, true]);
    await text("status").toContain("Solved");
  });

  test("Sudoku: solves and rates a dropped file, and says what is wrong with a bad one", async () => {
    const { page, cells, text, click } = await visit("sudoku");
    const easy = generateSudoku({ seed: 3, level: "easy" });
    const csv = ["id,puzzle", `1,${puzzle}`, `2,${MARKUP}`, `3,${easy.puzzle}`, `4,${".".repeat(81)}`].join("\r\n");
    const dataTransfer = await page.evaluateHandle(
      ([bytes, name]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [[...gzipSync(csv)], MARKUP],
    );
    await page.dispatchEvent("#sudoku-drop", "drop", { dataTransfer });
    await page.locator("#sudoku-file-status[data-tone=good]").waitFor();
    await text("file-status").toContain(`${MARKUP} 4 records`);
    expect(await page.locator("#sudoku-records tr").allTextContents()).toEqual([
      expect.stringMatching(`^2Hard.*${rateSudoku(puzzle).rating}.*${solution}`),
      expect.stringMatching("^3Unreadable.*has 7 characters"),
      expect.stringMatching(`^4Easy.*${solveSudoku(easy.puzzle).solution}`),
      expect.stringMatching("^5Several solutions"),
    ]);
    expect(await page.locator("main img").count()).toBe(0);
    await click("Play line 4");
    await soon(() => digitsOn(cells)).toBe(easy.puzzle);

    await page.setInputFiles("#sudoku-file", { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("milk\n") });
    await text("file-status").toMatch(/^a\.txt .*no puzzle/);

    await click("No file? Try a sample");
    await text("file-status").toContain("sample.txt 10 records");
    await text("tally").toMatch(/Several solutions 1No solution 1.*Unreadable 1.*Easy 2.*Medium 2.*Hard 2.*Expert 1/);
  });

  test("Queens: places and blocks squares, steps through solutions, and stops a long count", async () => {
    const { page, cells, text, click, cellsWith, type } = await visit("queens");
    const columns = async () => (await cellsWith(".queen")).map((cell) => (cell % 8) + 1).join("");
    await text("counter").toContain("92 solutions");
    await soon(columns).toBe("15863724");
    await click("Next solution");
    await soon(columns).toBe("16837425");
    await click("Previous");
    await soon(columns).toBe("15863724");

    await type("x");
    await text("counter").toContain("88 solutions");
    await soon(columns).toBe("24683175");
    await type("ArrowRight", "ArrowRight", "ArrowRight", "Enter");
    await text("counter").toContain("18 solutions");
    await cells.nth(11).click();
    await text("status").toContain("Your queens attack each other");
    await text("counter").toMatch(/^0 solutions/);

    await click("Clear");
    await page.getByLabel("Size").press("End");
    await click("Count");
    await soon(() => page.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(0);
    await click("Stop");
    await text("counter").toMatch(/^Stopped The count was [\d.]+% done/);
    await soon(() => cellsWith(".queen")).toHaveLength(20);
  });

  test("Tiling: fills a drawn shape with pentominoes, or says why it can't", async () => {
    const { page, cells, text, click, cellsWith, type } = await visit("tiling");
    const letters = () => cells.evaluateAll((all) => all.map((cell) => cell.dataset.piece));
    await text("status").toContain("Tiled with 12 pieces");
    const first = await letters();
    for (const piece of Object.keys(PIECES)) {
      const covered = new Set(first.flatMap((letter, cell) => (letter === piece ? [cell] : [])));
      expect(regionsOf(covered).map(({ length }) => length)).toEqual([5]);
    }
    await click("Another tiling");
    await soon(letters).not.toEqual(first);

    await click("Clear");
    await cells.nth(0).hover();
    await page.mouse.down();
    await cells.nth(9).hover();
    await page.mouse.up();
    expect(await cellsWith(".inside")).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    await text("status").toContain("without a second I");
    expect(await cellsWith(".inside.marked")).not.toEqual([]);
    await page.getByLabel("Pieces may repeat").check();
    await text("status").toContain("Tiled with 2 pieces");

    await cells.nth(COLUMNS * 2).click();
    await text("status").toContain("The marked part has 1 square");
    expect(await cellsWith(".marked")).toEqual([COLUMNS * 2]);
    await type("Shift+ArrowRight", "Shift+ArrowRight", "ArrowDown", "Space", "Shift+ArrowLeft");
    await text("status").toContain("Tiled with 3 pieces");
    await click("Count");
    await text("counter").toMatch(/^1 tiling /);
  });

  test("Connect Four: takes moves during an early search, scores each column, and plays perfectly", async () => {
    const { page, cells, text, click, type } = await visit("connect4");
    const input = page.getByLabel("The columns played");
    const setUp = async (moves) => {
      await input.fill(moves);
      await input.press("Enter");
    };
    // These searches take many seconds, so a page that froze could not take the second move.
    await page.getByLabel("Both").check({ force: true });
    await type("1", "ArrowRight", "Enter");
    expect([await input.inputValue(), (await page.locator(".pending").count()) > 0]).toEqual(["12", true]);

    await setUp("4444444");
    await text("moves-status").toContain(await solveConnect4("4444444").catch(({ message }) => message));
    expect(await page.locator("#connect4-board i:not(.empty)").count()).toBe(2);

    let moves = "7142564562215576";
    await setUp(moves);
    await page.getByLabel("Red", { exact: true }).check({ force: true });
    const shownScores = () =>
      cells.evaluateAll((all) => all.map((cell) => JSON.parse(/Score (-?\d+)/.exec(cell.ariaLabel)?.[1] ?? null)));
    for (let result = await solveConnect4(moves, { allMoves: true }); result.status === "solved"; ) {
      await soon(shownScores).toEqual(result.moveScores);
      const worst = Math.min(...result.moveScores.filter((score) => score !== null));
      const played = moves + (result.moveScores.indexOf(worst) + 1);
      await cells.nth(played.at(-1) - 1).click();
      await soon(() => input.inputValue()).toHaveLength(played.length + 1);
      moves = await input.inputValue();
      expect((await solveConnect4(played, { allMoves: true })).bestMoves).toContain(Number(moves.at(-1)));
      result = await solveConnect4(moves, { allMoves: true });
    }
    await text("status").toContain("Yellow wins");
    expect(await page.locator(".winning.yellow").count()).toBeGreaterThanOrEqual(4);
    await click("Undo");
    expect(await input.inputValue()).toBe(moves.slice(0, -2));
    await click("Find the win");
    await text("status").toMatch(/Red wins in [3-6] moves/);
    expect(await page.locator(".score.win").count()).toBe(0);
  });

  test("fits a small phone, and takes taps", async () => {
    const { page, cells, text } = await visit("sudoku", PHONE);
    await text("status").toContain("Medium puzzle");
    const blank = (await digitsOn(cells)).lastIndexOf(".");
    await cells.nth(blank).tap();
    await page.getByRole("button", { name: "7", exact: true }).tap();
    expect((await digitsOn(cells))[blank]).toBe("7");

    for (const job of ["sudoku", "queens", "connect4", "tiling"]) {
      await page.tap(`nav [href="#${job}"]`);
      await page.locator(`#${job}-board`).waitFor();
      expect([job, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([job, 320]);
    }
    await page.tap("#tiling-board [role=gridcell]");
    await soon(() => page.locator("#tiling-status").textContent()).toContain("61 squares");
  });
});
