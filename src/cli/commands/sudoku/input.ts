// The input of the Sudoku commands: its flags, and which arguments are puzzles and which are files.
import { existsSync } from "node:fs";
import type { Command } from "commander";
import { BitpruneError, printable } from "../../../errors.js";
import { looksLikeData } from "../../../input/text.js";
import { SUDOKU_FORMATS } from "../../../sudoku/formats/index.js";
import { findPuzzle } from "../../../sudoku/formats/line.js";
import type { Notation, SudokuFormat } from "../../../sudoku/formats/notation.js";
import type { Reading, SudokuBox, SudokuRecord } from "../../../sudoku/problem/puzzle.js";
import { addFromFlag, type CommonFlags, wholeFlag } from "../../flags.js";
import type { Input } from "../../io/input.js";
import type { Session } from "../../session.js";
import { parseBox } from "./box.js";

/** A file, or puzzles that stand side by side on the command line. */
export type BatchSource = Input | SudokuRecord[];

const LIKE_A_PATH = /^\S*(?:[a-wyz][/\\]|\.(?:txt|csv|tsv|sd[mkx]|ss|opensudoku|jsonl?|xml|gz)$)/i;

function neitherFileNorPuzzle(text: string, { reason }: Reading): BitpruneError {
  const message = `can't read ${printable(text)}: there is no such file, and it is no puzzle: ${reason}`;
  return new BitpruneError("INVALID_ARGUMENT", message);
}

/** An argument is a puzzle if it looks like one, and no file has that name. */
export async function openSources(
  args: readonly string[],
  notation: Notation,
  session: Session,
): Promise<BatchSource[]> {
  const sources: BatchSource[] = [];
  for (const [index, text] of (args.length > 0 ? args : ["-"]).entries()) {
    const isNamed = text === "-" || existsSync(text) || LIKE_A_PATH.test(text);
    const { kind, reading, label } = findPuzzle(text, notation);
    const isGrid = text.includes("\n");
    if (isNamed || (kind === "other" && !isGrid && !/^[\d.]{10,}$/.test(text))) {
      if (!isNamed && looksLikeData(text)) throw neitherFileNorPuzzle(text, reading);
      sources.push(session.input(text));
      continue;
    }
    const grid = isGrid ? (await import("../../../sudoku/formats/value.js")).readValue(text, notation) : undefined;
    const record = { line: index + 1, reading: grid ?? reading, label };
    const last = sources.at(-1);
    if (Array.isArray(last)) last.push(record);
    else sources.push([record]);
  }
  return sources;
}

export interface BatchFlags extends CommonFlags {
  readonly from?: SudokuFormat;
  readonly column?: string;
  readonly box?: SudokuBox;
  readonly symbols?: string;
  readonly check?: string;
  readonly draw?: number;
}

export function addInputFlags(command: Command): void {
  addNotationFlags(command.argument("[file|puzzle...]", "puzzles, or files of them (default: standard input)"));
}

export function addNotationFlags(command: Command): void {
  command
    .option("--column <name>", "the name or number of a table's puzzle column, or a JSON key")
    .option("--box <HxW>", "the height and width of a box (default: the squarest, wider than high)", parseBox)
    .option("--symbols <symbols>", "the symbols in order, such as 0-9A-F (default: inferred)");
  addFromFlag(command, SUDOKU_FORMATS);
}

export function addDrawFlag(command: Command): void {
  command.option("--draw <k>", "with --format svg, draw only the first k records", wholeFlag("--draw", 1));
}
