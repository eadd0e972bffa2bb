export { countCovers } from "./cover/count.js";
export type { CoverEngine } from "./cover/engines.js";
export { listCovers } from "./cover/list.js";
export type { CoverOptions } from "./cover/options.js";
export type { BoundedItem, ColoredItem, CoverName, CoverProblem } from "./cover/problem.js";
export { type CoverForm, type ParseCoverOptions, parseCover } from "./cover/read.js";
export { BitpruneError, type ErrorCode } from "./errors.js";
export type { Connect4Result } from "./game/connect4/analysis.js";
export { type Connect4Options, solveConnect4 } from "./game/connect4/solve.js";
export type { Player } from "./game/player.js";
export { type CheckOptions, checkGame, type GameCheck, type GameMistake } from "./game/search/check.js";
export type { Game, GameKey, MistakeKind } from "./game/search/game.js";
export { type GameOptions, type GameResult, searchGame } from "./game/search/search.js";
export type { BinaryTree, NestedTree } from "./game/tree/load.js";
export { searchTree, type TreeOptions, type TreeResult } from "./game/tree/search.js";
export type { QueensConstraints, Square } from "./queens/board.js";
export { type CountQueensOptions, countQueens } from "./queens/count.js";
export type { QueensEngine } from "./queens/engines.js";
export { type ListQueensOptions, listQueens } from "./queens/list.js";
export type { CountOptions } from "./run/count-request.js";
export type { Progress, RunOptions } from "./run/options.js";
export type { SudokuEngine } from "./sudoku/engines.js";
export { type GeneratedSudoku, type GenerateSudokuOptions, generateSudoku } from "./sudoku/generate.js";
export type { SudokuBox } from "./sudoku/puzzle.js";
export type { SudokuNotation } from "./sudoku/read/notation.js";
export type { SudokuExplanation, SudokuResult } from "./sudoku/results.js";
export {
  type ExplainSudokuOptions,
  explainSudoku,
  type SudokuInput,
  type SudokuOptions,
  solveSudoku,
} from "./sudoku/solve.js";
export { type SudokuLineResult, type SudokuSource, type SudokusOptions, solveSudokus } from "./sudoku/solve-many.js";
