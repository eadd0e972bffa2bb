export { BitpruneError, type ErrorCode } from "./errors.js";
export type { Player } from "./game/player.js";
export { type CheckOptions, checkGame, type GameCheck, type GameMistake } from "./game/search/check.js";
export type { Game, GameKey, MistakeKind } from "./game/search/game.js";
export { type GameOptions, type GameResult, searchGame } from "./game/search/search.js";
export type { BinaryTree, NestedTree } from "./game/tree/load.js";
export { searchTree, type TreeOptions, type TreeResult } from "./game/tree/search.js";
export type { Progress, RunOptions } from "./run/options.js";
