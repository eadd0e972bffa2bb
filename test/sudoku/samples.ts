import { solveSudokus } from "../../src/index.js";
import { collect } from "../support/collect.js";

export const P = "...7..1.9.2..4....7..1.5.8..9..1..6......8.75..8.....2........821........79....41";
export const S = "485726139921843657736195284597214863142368975368579412654931728213487596879652341";
export const Z = P.replaceAll(".", "0");
export const TWO = "4.57261.99218436577.61952.4597214863142368975368579412654931728213487596879652341";
export const TYPO = `...3${P.slice(4)}`;
export const CLASH = `7.......7${".".repeat(72)}`;
export const EMPTY = ".".repeat(81);

export const rows = (puzzle, size = Math.sqrt(puzzle.length)) => puzzle.match(new RegExp(`.{${size}}`, "g"));
export const lines = (...texts) => `${texts.flat(2).join("\n")}\n`;
export const withCell = (puzzle, cell, char) => puzzle.slice(0, cell) + char + puzzle.slice(cell + 1);

/** A full grid of any shape, by a regular pattern. */
export function patternGrid(height, width, symbols) {
  const size = height * width;
  const valueAt = (row, column) => ((row % height) * width + Math.floor(row / height) + column) % size;
  return Array.from({ length: size * size }, (_, cell) => symbols[valueAt(Math.floor(cell / size), cell % size)]);
}

/** The results for a source, on the calling thread. */
export function solveAll(source, options = {}) {
  return collect(solveSudokus(source, { placement: "caller", ...options }));
}
