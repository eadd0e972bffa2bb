import { describe, expect, test } from "vitest";
import { mistypedSudokus, properSudokus } from "../../bench/generators/sudoku.js";
import { explainSudoku, generateSudoku, solveSudoku } from "../../src/index.js";
import { isSolutionOf, solutionsOf } from "./reference.js";
import { CLASH, EMPTY, P, patternGrid, S, TWO, withCell } from "./samples.js";

const nameOf = (cell, size = 9) => `r${Math.floor(cell / size) + 1}c${(cell % size) + 1}`;
const cellsOf = (puzzle) => [...Array(puzzle.length).keys()];
const cluesOf = (puzzle) => cellsOf(puzzle).filter((cell) => puzzle[cell] !== ".");

describe("explainSudoku", () => {
  test("has nothing to add to a proper puzzle", () => {
    expect(explainSudoku(P)).toEqual({ status: "unique", solution: S });
  });

  test("lists each clash once, in reading order", () => {
    expect(explainSudoku(withCell(CLASH, 1, "7")).clashes).toEqual([
      ["r1c1", "r1c2"],
      ["r1c1", "r1c9"],
      ["r1c2", "r1c9"],
    ]);
  });

  test("names a cell with no candidate", () => {
    expect(explainSudoku(`${".".repeat(71)}912345678.`)).toMatchObject({ status: "none", deadCells: ["r9c9"] });
  });

  test("suspects are the clues whose removal makes the puzzle solvable", () => {
    const puzzles = mistypedSudokus(properSudokus(8, 1), 8, 2).filter((puzzle) => solutionsOf(puzzle, 1).length === 0);
    expect(puzzles.length).toBeGreaterThan(3);
    for (const puzzle of puzzles) {
      const suspects = cluesOf(puzzle).filter((cell) => solutionsOf(withCell(puzzle, cell, "."), 1).length > 0);
      expect(explainSudoku(puzzle).suspects).toEqual(suspects.map((cell) => nameOf(cell)));
    }
  });

  const thinned = (height, width, symbols, keeps) => [
    patternGrid(height, width, symbols)
      .map((symbol, cell) => (keeps(symbol, cell) ? symbol : "."))
      .join(""),
    [height, width],
  ];
  test.each([
    [TWO, [3, 3]],
    [withCell(P, 3, "."), [3, 3]],
    [S.replace(/[123]/g, "."), [3, 3]],
    thinned(2, 3, "123456", (_, cell) => cell % 5 === 0),
    thinned(2, 3, "123456", (symbol) => symbol > "3"),
    thinned(2, 2, "1234", (_, cell) => cell < 5),
  ])("the varying cells and the fixes of %s follow from all its solutions", (puzzle, box) => {
    const solutions = solutionsOf(puzzle, Infinity, box);
    const size = box[0] * box[1];
    const varying = cellsOf(puzzle).filter((cell) =>
      solutions.some((solution) => solution[cell] !== solutions[0][cell]),
    );
    const fixes = varying.flatMap((cell) =>
      [..."123456789"]
        .filter((clue) => solutions.filter((solution) => solution[cell] === clue).length === 1)
        .map((clue) => ({ cell: nameOf(cell, size), clue })),
    );
    expect(explainSudoku(puzzle)).toMatchObject({
      status: "multiple",
      varying: varying.map((cell) => nameOf(cell, size)),
      fixes,
    });
  });

  test.each([81, 256])("every cell of the empty grid of %i varies", (cells) => {
    const { varying, fixes } = explainSudoku(".".repeat(cells));
    expect([varying.length, fixes]).toEqual([cells, []]);
  });

  test("says unknown, not half an answer, when the guesses run out", () => {
    expect(explainSudoku(EMPTY, { maxGuesses: 5 })).toEqual({
      status: "unknown",
      reason: expect.stringMatching(/guesses/),
    });
  });
});

describe("generateSudoku", () => {
  test.each([
    ["none", (cell) => cell],
    ["rotate", (cell) => 80 - cell],
    ["mirror", (cell) => cell - (cell % 9) + 8 - (cell % 9)],
  ])("makes proper puzzles with no clue to spare under the symmetry %s", (symmetry, partnerOf) => {
    for (const seed of [0, 1, 2 ** 40]) {
      const { puzzle, solution } = generateSudoku({ seed, symmetry });
      expect(solutionsOf(puzzle, 2)).toEqual([solution]);
      for (const cell of cluesOf(puzzle)) {
        expect(puzzle[partnerOf(cell)]).not.toBe(".");
        expect(solutionsOf(withCell(withCell(puzzle, cell, "."), partnerOf(cell), "."), 2)).toHaveLength(2);
      }
    }
  });

  test("gives the seed that makes the same puzzle again", () => {
    const made = generateSudoku();
    expect(generateSudoku({ seed: made.seed })).toEqual(made);
    expect(generateSudoku({ seed: made.seed + 1 }).puzzle).not.toBe(made.puzzle);
    expect(isSolutionOf(made.puzzle, solveSudoku(made).solution)).toBe(true);
  });
});
