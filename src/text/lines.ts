import { BitpruneError } from "../errors.js";
import { type ByteSource, plainBytes } from "./bytes.js";
import { decodeText, describeBytes } from "./decode.js";

const LF = 0x0a;
const CR = 0x0d;

export interface Line {
  /** From 1. */
  readonly number: number;
  readonly text: string;
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** Decodes each line of a block by itself, so that a stray byte changes the reading of no other line. */
function decodeLines(block: Buffer): string[] {
  const lines = splitLines(block.toString("latin1"));
  if (lines.at(-1) === "") lines.pop();
  return lines.map((line) => (/[\x80-\xff]/.test(line) ? decodeText(Buffer.from(line, "latin1")) : line));
}

/** Yields the lines that have arrived, without waiting for more. LF, CRLF and CR all end a line. */
export async function* readLines(source: ByteSource, maxLineBytes: number): AsyncGenerator<Line[]> {
  let count = 0;
  let unfinished: Buffer[] = [];
  let unfinishedBytes = 0;
  let endedWithCr = false;

  function tooLong(number: number): BitpruneError {
    return new BitpruneError(
      "LIMIT_EXCEEDED",
      `line ${number} is longer than the limit of ${describeBytes(maxLineBytes)}`,
    );
  }

  function* numbered(block: Buffer): Generator<Line[]> {
    const lines = decodeLines(block).map((text): Line => ({ number: ++count, text }));
    const long = lines.find(({ text }) => text.length > maxLineBytes);
    const good = long ? lines.slice(0, lines.indexOf(long)) : lines;
    if (good.length > 0) yield good;
    if (long) throw tooLong(long.number);
  }

  for await (const arrived of plainBytes(source)) {
    if (arrived.length === 0) continue;
    const chunk = endedWithCr && arrived[0] === LF ? arrived.subarray(1) : arrived;
    endedWithCr = arrived.at(-1) === CR;
    const end = Math.max(chunk.lastIndexOf(LF), chunk.lastIndexOf(CR)) + 1;
    if (end > 0) {
      yield* numbered(Buffer.concat([...unfinished, chunk.subarray(0, end)]));
      unfinished = [];
      unfinishedBytes = 0;
    }
    unfinished.push(chunk.subarray(end));
    unfinishedBytes += chunk.length - end;
    if (unfinishedBytes > maxLineBytes) throw tooLong(count + 1);
  }
  yield* numbered(Buffer.concat(unfinished));
}
