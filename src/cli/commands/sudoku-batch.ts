// What `sudoku solve`, `count` and `explain` share: their inputs, their messages and their progress.
import { existsSync } from "node:fs";
import type { Command } from "commander";
import { BitpruneError, quote } from "../../errors.js";
import { type Answer, type Question, STATUSES } from "../../sudoku/answer.js";
import { Batch } from "../../sudoku/batch.js";
import {
  type BatchSpec,
  emptyTally,
  MOST_CLASH_NOTES,
  type Note,
  type Page,
  type Tally,
} from "../../sudoku/batch-kind.js";
import type { SudokuBox, SudokuRecord } from "../../sudoku/puzzle.js";
import { findPuzzle } from "../../sudoku/read/line.js";
import { type Notation, notationOf } from "../../sudoku/read/notation.js";
import type { TextFormat } from "../../sudoku/write/formats.js";
import { wantsColour } from "../colour.js";
import { Exit, reportFailure } from "../exit.js";
import { type CommonFlags, wholeFlag } from "../flags.js";
import type { Input } from "../input.js";
import type { Session } from "../session.js";

export interface BatchFlags extends CommonFlags {
  readonly column?: string;
  readonly box?: SudokuBox;
  readonly symbols?: string;
  readonly draw?: number;
}

export interface Outcome {
  readonly tally: Tally;
  /** The answer, if there was just one record. */
  readonly only: Answer | undefined;
}

/** A file, or puzzles that stand side by side on the command line. */
type Source = Input | SudokuRecord[];

const LIKE_A_PATH = /^\S*(?:[a-wyz][/\\]|\.(?:txt|csv|tsv|sd[mk]|ss|jsonl?|xml|gz)$)/i;

function parseBox(text: string): SudokuBox {
  const [, height, width] = /^(\d{1,2})[x×](\d{1,2})$/i.exec(text) ?? [];
  if (height && width) return { height: Number(height), width: Number(width) };
  throw new BitpruneError("INVALID_ARGUMENT", `--box must be a height and a width such as 2x3, not ${quote(text)}`);
}

export function addInputFlags(command: Command): void {
  command
    .argument("[file|puzzle...]", "lines, tables, grids, JSON or OpenSudoku XML (default: standard input)")
    .option("--column <name>", "the name or number of a table's puzzle column, or a JSON key")
    .option("--box <HxW>", "the height and width of a box (default: the squarest, wider than high)", parseBox)
    .option("--symbols <symbols>", "the symbols in order, such as 0-9A-F (default: inferred)");
}

export function addDrawFlag(command: Command): void {
  command.option("--draw <k>", "with --format svg, draw only the first k records", wholeFlag("--draw", 1));
}

/** An argument is a puzzle if it looks like one, and no file has that name. */
async function openSources(args: readonly string[], notation: Notation, session: Session): Promise<Source[]> {
  const sources: Source[] = [];
  for (const [index, text] of (args.length > 0 ? args : ["-"]).entries()) {
    const isNamed = text === "-" || existsSync(text) || LIKE_A_PATH.test(text);
    const { kind, reading, label } = findPuzzle(text, notation);
    const isGrid = text.includes("\n");
    if (isNamed || (kind === "other" && !isGrid && !/^[\d.]{10,}$/.test(text))) {
      sources.push(session.input(text));
      continue;
    }
    const grid = isGrid ? (await import("../../sudoku/read/value.js")).readValue(text, notation) : undefined;
    const record = { line: index + 1, reading: grid ?? reading, label };
    const last = sources.at(-1);
    if (Array.isArray(last)) last.push(record);
    else sources.push([record]);
  }
  return sources;
}

export function totalOf(tally: Tally): number {
  return STATUSES.reduce((sum, status) => sum + tally[status], 0);
}

/** Records that are not drawn bear on neither the messages nor the exit code. */
function firstAnswers(page: Page, count: number): Page {
  const answers = page.answers.slice(0, count);
  const tally = emptyTally();
  for (const { status } of answers) tally[status]++;
  return {
    ...page,
    answers,
    tally,
    notes: page.notes.filter(({ line }) => line <= (answers.at(-1)?.record.line ?? 0)),
  };
}

class Reporter {
  readonly tally: Tally = emptyTally();
  readonly answers: Answer[] = [];
  only: Answer | undefined;
  readonly #session: Session;
  readonly #tellsOfClashes: boolean;
  #clashes = 0;
  #heading: string | undefined;

  constructor(session: Session, tellsOfClashes: boolean) {
    this.#session = session;
    this.#tellsOfClashes = tellsOfClashes;
  }

  async take(page: Page, source: Source): Promise<void> {
    if (totalOf(page.tally) === 0) return;
    if (this.#heading === undefined && page.heading) await this.#session.write(page.heading);
    this.#heading ??= page.heading;
    if (page.heading !== this.#heading) {
      throw new BitpruneError("INVALID_INPUT", "its columns differ from those before it; write it to another CSV file");
    }
    if (page.text.length > 0) await this.#session.write(page.text);
    this.only = totalOf(this.tally) === 0 ? page.only : undefined;
    for (const status of STATUSES) this.tally[status] += page.tally[status];
    for (const answer of page.answers) this.answers.push(answer);
    const messages = page.notes.flatMap((note) => this.#messageFor(note, source) ?? []);
    if (messages.length > 0) this.#session.tell(messages.join("\n"));
    if (page.tally.invalid > 0) this.#session.exitAtLeast(Exit.badInput);
    if (page.tally.unknown > 0) this.#session.exitAtLeast(Exit.stopped);
  }

  #messageFor({ kind, line, message }: Note, source: Source): string | undefined {
    const place = Array.isArray(source) ? `argument ${line}` : `${source.name}: line ${line}`;
    if (kind !== "clash") return `bitprune: ${kind === "warning" ? "warning: " : ""}${place}: ${message}`;
    if (!this.#tellsOfClashes || ++this.#clashes > MOST_CLASH_NOTES + 1) return undefined;
    if (this.#clashes <= MOST_CLASH_NOTES) return `bitprune: ${place}: no solution, since ${message}`;
    return "bitprune: more puzzles have clues that clash; solve --json gives the reason for each";
  }
}

/** Answers every record of the command's arguments, and writes the answers. */
export async function runBatch(command: Command, session: Session, question: Question): Promise<Outcome> {
  const flags = command.opts<BatchFlags>();
  const { draw = Number.POSITIVE_INFINITY } = flags;
  if (flags.draw !== undefined && flags.format !== "svg") {
    throw new BitpruneError("INVALID_ARGUMENT", "--draw limits a picture; add --format svg");
  }
  const notation = notationOf(flags);
  const sources = await openSources(command.args, notation, session);
  const style = { format: flags.format as TextFormat, inColour: wantsColour(session.output().isTerminal) };
  const picture = flags.format === "svg" ? await import("../../sudoku/write/picture.js") : undefined;
  const spec: BatchSpec = { question, notation, output: picture ? "answers" : style };
  let bytesBefore = 0;
  const reporter = new Reporter(session, question.ask !== "explain");
  const totalBytes = sources.reduce(
    (sum, source) => sum + (Array.isArray(source) ? 0 : (source.size ?? Number.NaN)),
    0,
  );

  async function answer(source: Source): Promise<void> {
    const batch = new Batch(spec, session.run);
    const pages = Array.isArray(source) ? batch.answerChunks([{ records: source }]) : batch.answerBytes(source.bytes());
    for await (const page of pages) {
      await reporter.take(picture ? firstAnswers(page, draw - reporter.answers.length) : page, source);
      picture?.checkDrawable(reporter.answers.length, "draw the first few with --draw");
      if (reporter.answers.length >= draw) break;
      const fraction = totalBytes > 0 ? Math.min(1, (bytesBefore + batch.bytesTaken) / totalBytes) : undefined;
      session.run.onProgress?.({ done: totalOf(reporter.tally), fraction });
    }
    bytesBefore += batch.bytesTaken;
  }

  // A file that can't be read costs no other, but the output is not complete.
  let unreadable: BitpruneError | undefined;
  for (const source of sources) {
    if (reporter.answers.length >= draw) break;
    await answer(source).catch((cause: unknown) => {
      const error = Array.isArray(source) ? cause : source.locate(cause);
      if (unreadable) session.exitAtLeast(reportFailure(unreadable));
      if (!(error instanceof BitpruneError && error.code === "INVALID_INPUT")) throw error;
      unreadable = error;
    });
  }
  if (unreadable) throw unreadable;
  if (picture) await session.write(picture.drawAnswers(reporter.answers));
  return reporter;
}

/** For a person at a terminal: how many of each status, and how fast. */
export function summarise(tally: Tally, seconds: number): string {
  const total = totalOf(tally);
  const number = (value: number): string => Math.round(value).toLocaleString("en");
  const parts = STATUSES.filter((status) => tally[status] > 0).map((status) => `${number(tally[status])} ${status}`);
  return `${number(total)} puzzles in ${seconds.toFixed(2)} s, ${number(total / seconds)} a second: ${parts.join(", ")}`;
}
