// Tiles a rectangle with the twelve pentominoes, and draws the tiling.
// Run it with `node examples/pentomino.js`, or give the rows and columns: `node examples/pentomino.js 3 20`.
import { listCovers } from "bitprune";

/** @typedef {[row: number, column: number]} Cell */

const PIECES = {
  F: [".##", "##.", ".#."],
  I: ["#####"],
  L: ["####", "#..."],
  N: ["###.", "..##"],
  P: ["###", "##."],
  T: ["###", ".#.", ".#."],
  U: ["#.#", "###"],
  V: ["#..", "#..", "###"],
  W: ["#..", "##.", ".##"],
  X: [".#.", "###", ".#."],
  Y: ["####", ".#.."],
  Z: ["##.", ".#.", ".##"],
};

/** @type {(drawing: string[]) => Cell[]} */
const cellsOf = (drawing) =>
  drawing.flatMap((line, row) => [...line].flatMap((mark, column) => (mark === "#" ? [[row, column]] : [])));

/** @type {(drawing: string[]) => string[]} */
const transposed = (drawing) => [...drawing[0]].map((_, column) => drawing.map((line) => line[column]).join(""));

/**
 * Transposing and flipping in turn goes through all eight ways to lay a piece down.
 * @type {(drawing: string[]) => Cell[][]}
 */
function orientations(drawing) {
  const found = new Map();
  for (let step = 0, turned = drawing; step < 8; step++) {
    turned = step % 2 === 0 ? transposed(turned) : turned.toReversed();
    found.set(turned.join(), cellsOf(turned));
  }
  return [...found.values()];
}

const [rows = 6, columns = 10] = process.argv.slice(2).map(Number);
if (!Number.isInteger(rows) || !Number.isInteger(columns) || rows < 1 || rows * columns !== 60) {
  console.error("The pieces cover 60 cells, so give two whole numbers whose product is 60.");
  process.exit(2);
}
const board = cellsOf(Array(rows).fill("#".repeat(columns)));

// The items are the pieces and the cells. An option puts one piece on five cells.
const primary = [...Object.keys(PIECES), ...board.map(String)];
const options = Object.entries(PIECES).flatMap(([piece, drawing]) =>
  orientations(drawing)
    .flatMap((shape) => board.map(([top, left]) => shape.map(([row, column]) => [top + row, left + column])))
    .filter((cells) => cells.every(([row, column]) => row < rows && column < columns))
    .map((cells) => [piece, ...cells.map(String)]),
);

for await (const cover of listCovers({ primary, options })) {
  const letters = board.map(
    (cell) => cover.map((index) => options[index]).find((items) => items.includes(String(cell)))?.[0],
  );
  for (let row = 0; row < rows; row++) console.log(letters.slice(row * columns, (row + 1) * columns).join(" "));
  process.exit(0);
}
console.log("There is no tiling.");
