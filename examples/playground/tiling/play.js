// Tiling: draw a shape, and see it filled with pentominoes.
import { countCovers } from "bitprune/cover";
import { showCode } from "../page/code.js";
import { Counter } from "../page/counter.js";
import { button, byId, classes, element, enable, say } from "../page/dom.js";
import { Grid } from "../page/grid.js";
import { Task } from "../page/task.js";
import { counted, grouped, since } from "../page/words.js";
import { COLUMNS, PIECES, ROWS, sidesOf, squaresIn, tilingProblem } from "./pentominoes.js";
import { centred, SHAPES } from "./shapes.js";
import { areaObstacle, explainObstacle, findTiling } from "./solve.js";

/** @import { Placement } from "./pentominoes.js" */
/** @import { Obstacle } from "./solve.js" */

const board = byId("tiling-board", HTMLElement);
const status = byId("tiling-status", HTMLElement);
const repeats = byId("tiling-repeats", HTMLInputElement);
const counterCard = byId("tiling-counter", HTMLElement);
const solving = new Task(status);

let shape = centred(Object.values(SHAPES)[0] ?? []);
let seed = 0;
/** @type {Placement[]} */
let lastTiling = [];
let isSettled = false;
/** @type {{ adds: boolean, x: number, y: number } | undefined} The drag in progress, and where it has come to. */
let stroke;

const grid = new Grid(board, "Shape to tile", {
  press(cell, { detail: clicks }) {
    // A pointer has already drawn on the square by the time of its click.
    if (clicks === 0) edit(() => paint(cell, !shape.has(cell)));
  },
  move(cell, arrow) {
    if (arrow?.shiftKey) edit(() => paint(cell, true));
  },
});
const counter = new Counter(counterCard, "tiling", (controls) =>
  countCovers(tilingProblem(shape, repeats.checked).problem, controls),
);
const another = button("tiling-another", () => {
  seed++;
  solve();
});
button("tiling-clear", () => edit(() => shape.clear()));

const tray = Object.entries(PIECES).map(([piece, drawing]) => {
  const item = element("li", { ariaLabel: piece, title: piece });
  item.dataset.piece = piece;
  for (const [row, column] of squaresIn(drawing)) {
    item.appendChild(element("i")).style.gridArea = `${row + 1} / ${column + 1}`;
  }
  return item;
});

/** @type {(tiling?: Placement[], obstacle?: Obstacle) => void} */
function draw(tiling = [], obstacle = undefined) {
  for (const [cell, square] of grid.cells.entries()) {
    const { piece = "", cells = [] } = tiling.find(({ cells }) => cells.includes(cell)) ?? {};
    const joins = Object.entries(sidesOf(cell)).filter(([, side]) => cells.includes(side));
    const [inside, marked] = [shape.has(cell), obstacle?.cells.includes(cell)];
    const block = [1, COLUMNS, COLUMNS + 1].every((offset) => cells.includes(cell + offset));
    square.className = classes({ inside, marked, block, ...Object.fromEntries(joins.map(([name]) => [name, true])) });
    square.dataset.piece = piece;
    square.textContent = cells[2] === cell ? piece : "";
    square.ariaLabel = grid.describe(cell, piece ? `piece ${piece}` : marked ? "marked" : inside ? "drawn" : "empty");
  }
  for (const item of tray) {
    const isSpare = tiling.length > 0 && !tiling.some(({ piece }) => piece === item.dataset.piece);
    item.className = classes({ spare: isSpare, marked: obstacle?.pieces.includes(item.title) });
  }
  enable(another, tiling.length > 0);
  counterCard.hidden = tiling.length === 0;
}

/** @type {(obstacle: Obstacle) => void} */
function showObstacle(obstacle) {
  draw([], obstacle);
  say(status, "bad", "It can't be tiled", obstacle.text);
}

/** @returns {void} */
function showCalls() {
  const { placements } = tilingProblem(shape, repeats.checked);
  showCode(
    byId("tiling-code", HTMLElement),
    "cover",
    ["explainCover", "findCover"],
    [
      `// ${counted(shape.size, "square")}, ${grouped(placements.length)} ways to lay a piece`,
      "const problem = { primary: squares, options };",
      `const cover =\n  await findCover(problem, { seed: ${seed} });`,
      "if (!cover) await explainCover(problem);",
    ],
  );
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function search(signal) {
  const start = performance.now();
  say(status, "busy", "Searching…", counted(shape.size, "square"));
  const tiling = await findTiling(shape, repeats.checked, seed, signal);
  signal.throwIfAborted();
  if (tiling) {
    const isRepeat = seed > 0 && tiling.every((placement) => lastTiling.includes(placement));
    const detail = isRepeat
      ? "The same one came up again. A count will tell if there are others."
      : `Found in ${since(start)}.`;
    lastTiling = tiling;
    draw(tiling);
    say(status, "good", `Tiled with ${counted(tiling.length, "piece")}`, detail);
    return;
  }
  say(status, "busy", "It can't be tiled", "Looking for the reason…");
  const obstacle = await explainObstacle(shape, repeats.checked, signal);
  signal.throwIfAborted();
  showObstacle(obstacle);
}

/** @returns {void} */
function solve() {
  showCalls();
  isSettled = false;
  solving.start(async (signal) => {
    const obstacle = areaObstacle(shape, repeats.checked);
    if (shape.size === 0) say(status, "plain", "Draw a shape", "Drag to add squares. Start on one to remove them.");
    else if (obstacle) showObstacle(obstacle);
    else await search(signal);
    isSettled = true;
  });
}

/** @type {(cell: number, isInside: boolean) => void} */
function paint(cell, isInside) {
  if (isInside) shape.add(cell);
  else shape.delete(cell);
}

/**
 * Changes the problem. The search waits for the end of a drag.
 * @type {(change?: () => void) => void}
 */
function edit(change) {
  solving.stop();
  counter.reset("Turns and reflections count as different.");
  change?.();
  seed = 0;
  draw();
  if (stroke) say(status, "plain", "Drawing", counted(shape.size, "square"));
  else solve();
}

/** @type {(x: number, y: number) => number} The cell at a point of the window, or -1. */
const cellAt = (x, y) => grid.cells.indexOf(/** @type {HTMLElement} */ (document.elementFromPoint(x, y)));

/**
 * Paints along a line, since a quick pointer skips squares.
 * @type {(event: PointerEvent) => void}
 */
function extendStroke({ clientX, clientY }) {
  if (!stroke) return;
  const { adds, x, y } = stroke;
  const steps = Math.ceil(Math.hypot(clientX - x, clientY - y) / 8) || 1;
  const crossed = Array.from({ length: steps }, (_, step) =>
    cellAt(x + ((clientX - x) * (step + 1)) / steps, y + ((clientY - y) * (step + 1)) / steps),
  ).filter((cell) => cell >= 0 && shape.has(cell) !== adds);
  stroke = { adds, x: clientX, y: clientY };
  for (const cell of crossed) paint(cell, adds);
  if (crossed.length > 0) edit();
}

board.addEventListener("pointerdown", (event) => {
  const cell = cellAt(event.clientX, event.clientY);
  if (cell < 0 || event.button !== 0 || !event.isPrimary) return;
  board.setPointerCapture(event.pointerId);
  stroke = { adds: !shape.has(cell), x: event.clientX, y: event.clientY };
  extendStroke(event);
});
board.addEventListener("pointermove", (event) => {
  if (event.isPrimary) extendStroke(event);
});
board.addEventListener("lostpointercapture", () => {
  stroke = undefined;
  edit();
});
repeats.addEventListener("change", () => edit());

byId("tiling-pieces", HTMLElement).append(...tray);
for (const [name, rows] of Object.entries(SHAPES)) {
  const onclick = () => {
    shape = centred(rows);
    edit();
  };
  byId("tiling-shapes", HTMLElement).append(element("button", { type: "button", onclick }, name));
}
grid.resize(ROWS, COLUMNS);

/** @returns {void} */
export function show() {
  if (!isSettled) edit();
}

/** @returns {void} */
export function hide() {
  solving.stop();
  counter.stop();
}
