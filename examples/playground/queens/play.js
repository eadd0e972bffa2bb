// Queens: place and block squares, step through the solutions, and count them.
import { countQueens, listQueens } from "bitprune/queens";
import { showCode } from "../page/code.js";
import { Counter } from "../page/counter.js";
import { button, byId, chosenIn, classes, enable, say } from "../page/dom.js";
import { Grid } from "../page/grid.js";
import { Task } from "../page/task.js";
import { grouped } from "../page/words.js";

/** @typedef {"place" | "block"} Mark */

/** Boards up to this size are counted without being asked, since that takes a moment. */
const MAX_AUTO_COUNT_SIZE = 12;

const status = byId("queens-status", HTMLElement);
const slider = byId("queens-size", HTMLInputElement);
const tool = byId("queens-tool", HTMLElement);
const listing = new Task(status);

/** @type {Map<number, Mark>} */
let marks = new Map();
let size = 0;
/** @type {number[][]} The solutions that have been taken from the lazy list, each a column for every row. */
let solutions = [];
let shownIndex = 0;
/** Lets the list move on to its next solution. */
let wake = () => {};

const grid = new Grid(byId("queens-board", HTMLElement), "Chessboard", {
  press: (cell) => toggle(cell, chosenIn(tool) === "block" ? "block" : "place"),
  key(cell, { key }) {
    const action = {
      q: () => toggle(cell, "place"),
      x: () => toggle(cell, "block"),
      n: () => step(1),
      p: () => step(-1),
    }[key.toLowerCase()];
    action?.();
    return action !== undefined;
  },
});
const counter = new Counter(byId("queens-counter", HTMLElement), "solution", (controls) =>
  countQueens(size, { ...constraints(), ...controls }),
);
const previous = button("queens-previous", () => step(-1));
const next = button("queens-next", () => step(1));
const clear = button("queens-clear", () => {
  marks.clear();
  search();
});

/** @type {(mark: Mark) => [row: number, column: number][]} */
const squaresWith = (mark) => [...marks].filter(([, its]) => its === mark).map(([cell]) => grid.squareOf(cell));

/** @type {() => Record<Mark, [row: number, column: number][]>} */
const constraints = () => ({ place: squaresWith("place"), block: squaresWith("block") });

/** @type {(cell: number) => boolean} */
function isAttacked(cell) {
  const [row, column] = grid.squareOf(cell);
  return squaresWith("place").some(([queenRow, queenColumn]) => {
    const [down, across] = [Math.abs(queenRow - row), Math.abs(queenColumn - column)];
    return down + across > 0 && (down === 0 || across === 0 || down === across);
  });
}

/** @returns {void} */
function draw() {
  for (const [cell, square] of grid.cells.entries()) {
    const [row, column] = grid.squareOf(cell);
    const [placed, blocked] = [marks.get(cell) === "place", marks.get(cell) === "block"];
    const queen = placed || solutions[shownIndex]?.[row] === column;
    square.className = classes({ dark: (row + column) % 2, queen, placed, blocked, attacked: isAttacked(cell) });
    square.ariaLabel = grid.describe(cell, placed ? "your queen" : queen ? "queen" : blocked ? "blocked" : "empty");
  }
  enable(previous, shownIndex > 0);
  enable(next, shownIndex + 1 < solutions.length);
  enable(clear, marks.size > 0);
}

/** @returns {void} */
function showSolution() {
  const columns = solutions[shownIndex]?.map((column) => column + 1).join(" ");
  say(status, "plain", `Solution ${grouped(shownIndex + 1)}`, `Columns ${columns}`);
  draw();
}

/** @type {(by: 1 | -1) => void} */
function step(by) {
  if (!solutions[shownIndex + by]) return;
  shownIndex += by;
  showSolution();
  wake();
}

/** @returns {string} */
function whyNone() {
  if ([...marks].some(([cell, mark]) => mark === "place" && isAttacked(cell))) return "Your queens attack each other.";
  return marks.size > 0 ? "Every way to finish this board fails. Take a mark away." : "This board is too small.";
}

/** @returns {void} */
function showCalls() {
  const given = Object.entries(constraints()).filter(([, squares]) => squares.length > 0);
  const fields = given.map(([name, squares]) => `  ${name}: ${JSON.stringify(squares).replaceAll(",", ", ")},`);
  const args = given.length > 0 ? `${size}, marks` : size;
  showCode(
    byId("queens-code", HTMLElement),
    "queens",
    ["countQueens", "listQueens"],
    [
      ...(given.length > 0 ? ["const marks = {", ...fields, "};"] : []),
      `await countQueens(${args});`,
      `const solutions = listQueens(${args});`,
      "for await (const columns of solutions) {}",
    ],
  );
}

/** @returns {void} */
function search() {
  solutions = [];
  shownIndex = 0;
  draw();
  showCalls();
  say(status, "busy", "Searching…");
  listing.start(async (signal) => {
    signal.addEventListener("abort", () => wake());
    for await (const columns of listQueens(size, { ...constraints(), signal })) {
      signal.throwIfAborted();
      solutions.push(columns);
      showSolution();
      // Staying one solution ahead shows whether there is a next.
      while (shownIndex + 1 < solutions.length && !signal.aborted) {
        await new Promise((resolve) => {
          wake = () => resolve(undefined);
        });
      }
    }
    if (!signal.aborted && solutions.length === 0) say(status, "bad", "No solution", whyNone());
  });
  counter.reset("The count uses every core, and you can stop it.");
  if (size <= MAX_AUTO_COUNT_SIZE) counter.start();
}

/** @type {(cell: number, mark: Mark) => void} */
function toggle(cell, mark) {
  if (marks.get(cell) === mark) marks.delete(cell);
  else marks.set(cell, mark);
  search();
}

/** Keeps the marks that are still on the board. @returns {void} */
function resize() {
  const kept = [...marks]
    .map(([cell, mark]) => ({ square: grid.squareOf(cell), mark }))
    .filter(({ square }) => Math.max(...square) < slider.valueAsNumber);
  size = slider.valueAsNumber;
  marks = new Map(kept.map(({ square: [row, column], mark }) => [row * size + column, mark]));
  byId("queens-size-text", HTMLElement).textContent = `${size} × ${size}`;
  grid.resize(size, size);
  search();
}

slider.addEventListener("input", resize);

/** @returns {void} */
export function show() {
  if (solutions.length === 0) resize();
}

/** @returns {void} */
export function hide() {
  if (solutions.length === 0) listing.stop();
  counter.stop();
}
