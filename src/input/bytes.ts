// From bytes as they were saved to bytes in which ASCII is ASCII: no gzip, no UTF-16, no byte order mark.
// What remains is UTF-8 or Windows-1252, which `decodeText` tells apart.
import { copyBytes, gunzip, heapRoom, isUtf8, utf8Bytes } from "#platform";
import { BitpruneError, messageOf } from "../errors.js";
import { closeSource } from "../run/stream.js";

export type ByteSource = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** This only puts an end to input that has none. */
export const MAX_BLANK_BYTES: number = 16 * 2 ** 20;

/** Asking about the heap loads a module, which small input need not wait for. */
const SMALL_BYTES = 2 ** 16;

const GZIP = [0x1f, 0x8b];
const ZIP = [0x50, 0x4b, 0x03, 0x04];
const UTF8_MARK = [0xef, 0xbb, 0xbf];
const UTF16LE_MARK = [0xff, 0xfe];
const UTF16BE_MARK = [0xfe, 0xff];

function startsWith(bytes: Uint8Array, mark: readonly number[]): boolean {
  return mark.every((byte, index) => bytes[index] === byte);
}

export function concatBytes(
  pieces: readonly Uint8Array[],
  memoryFor: (bytes: number) => Uint8Array = (bytes): Uint8Array => new Uint8Array(bytes),
): Uint8Array {
  const whole = memoryFor(pieces.reduce((length, piece) => length + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) filled = copyBytes(piece, whole, filled);
  return whole;
}

/** The same bytes, with a first chunk long enough to show a mark. It waits for more only while one is possible. */
async function* withWholeMark(source: ByteSource, marks: readonly (readonly number[])[]): AsyncGenerator<Uint8Array> {
  let head: Uint8Array | undefined = new Uint8Array(0);
  for await (const chunk of source) {
    if (!head) {
      yield chunk;
      continue;
    }
    const seen: Uint8Array = head.length === 0 ? chunk : concatBytes([head, chunk]);
    const isOpen = marks.some((mark) => seen.length < mark.length && startsWith(seen, mark.slice(0, seen.length)));
    head = isOpen ? new Uint8Array(seen) : undefined;
    if (!isOpen) yield seen;
  }
  if (head?.length) yield head;
}

/** Items that were looked at, and then the rest. */
export async function* replay<Item>(seen: Item[], rest: AsyncIterable<Item>): AsyncGenerator<Item> {
  yield* seen.splice(0);
  yield* rest;
}

/** Tapes and block devices pad a gzip member with NULs, at which zlib stops. Returns what follows them. */
async function afterPadding(start: Uint8Array, chunks: AsyncIterator<Uint8Array>): Promise<Uint8Array | undefined> {
  for (let chunk = start, skipped = 0; skipped <= MAX_BLANK_BYTES; skipped += chunk.length) {
    const end = chunk.findIndex((byte) => byte !== 0);
    if (end >= 0) return chunk.subarray(end);
    const next = await chunks.next();
    if (next.done) return undefined;
    chunk = next.value;
  }
  throw tooLong("the padding after the gzip data", MAX_BLANK_BYTES);
}

async function* unpack(head: Uint8Array, chunks: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    for (let start: Uint8Array | undefined = head; start; ) {
      const unread: Uint8Array | undefined = yield* gunzip(start, chunks);
      start = unread && (await afterPadding(unread, chunks));
    }
  } catch (cause) {
    if (!(cause as { code?: string }).code?.startsWith?.("Z_")) throw cause;
    throw new BitpruneError("INVALID_INPUT", `the gzip data is damaged or cut short (${messageOf(cause)})`, { cause });
  }
}

async function* fromUtf16(
  source: AsyncIterable<Uint8Array>,
  encoding: "utf-16le" | "utf-16be",
): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of source) yield utf8Bytes(decoder.decode(chunk, { stream: true }));
  yield utf8Bytes(decoder.decode());
}

async function* unwrap(source: ByteSource, mayBeGzip: boolean): AsyncGenerator<Uint8Array> {
  const chunks = withWholeMark(source, [GZIP, ZIP, UTF8_MARK, UTF16LE_MARK, UTF16BE_MARK]);
  try {
    const { done, value: head } = await chunks.next();
    if (done) return;
    if (startsWith(head, ZIP)) {
      throw new BitpruneError("INVALID_INPUT", "this is a zip file or a workbook; unpack it, or save the sheet as CSV");
    }
    if (startsWith(head, GZIP)) {
      if (!mayBeGzip) throw new BitpruneError("INVALID_INPUT", "this was gzipped twice; unpack it once first");
      yield* unwrap(unpack(head, chunks), false);
    } else if (startsWith(head, UTF16LE_MARK)) yield* fromUtf16(replay([head], chunks), "utf-16le");
    else if (startsWith(head, UTF16BE_MARK)) yield* fromUtf16(replay([head], chunks), "utf-16be");
    else yield* replay([head.subarray(startsWith(head, UTF8_MARK) ? UTF8_MARK.length : 0)], chunks);
  } finally {
    closeSource(chunks);
  }
}

/** Chunks are passed on as they come, may be empty, and may end anywhere. Plain input is not copied. */
export function plainBytes(source: ByteSource): AsyncGenerator<Uint8Array> {
  return unwrap(source, true);
}

const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reads UTF-8 if the bytes are that, and otherwise Windows-1252. They must not end inside a character. */
export function decodeText(bytes: Uint8Array): string {
  // Without `stream`, some releases of Node read Windows-1252 as Latin-1.
  return isUtf8(bytes) ? UTF8.decode(bytes) : new TextDecoder("windows-1252").decode(bytes, { stream: true });
}

/** V8 aborts the process when its heap is full, so a reader that holds much asks first. */
export function requireHeap(bytes: number): void {
  if (bytes < SMALL_BYTES || bytes <= heapRoom()) return;
  const cure = "give Node more, as with NODE_OPTIONS=--max-old-space-size=4096";
  throw new BitpruneError("OUT_OF_MEMORY", `the input is too large for the JavaScript heap; ${cure}`);
}

export function describeByteLimit(bytes: number): string {
  if (bytes % 2 ** 30 === 0) return `${bytes / 2 ** 30} GiB`;
  if (bytes % 2 ** 20 === 0) return `${bytes / 2 ** 20} MiB`;
  return bytes % 2 ** 10 === 0 ? `${bytes / 2 ** 10} KiB` : `${bytes} bytes`;
}

export function tooLong(what: string, maxBytes: number, advice: string = ""): BitpruneError {
  return new BitpruneError(
    "LIMIT_EXCEEDED",
    `${what} is longer than the limit of ${describeByteLimit(maxBytes)}${advice}`,
  );
}

/** Reads a whole input, and refuses it as soon as it passes `maxBytes` unpacked. */
export async function readText(source: ByteSource, maxBytes: number, advice?: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of plainBytes(source)) {
    length += chunk.length;
    if (length > maxBytes) throw tooLong("the input", maxBytes, advice);
    // A copy, since the source may use its memory again.
    chunks.push(new Uint8Array(chunk));
  }
  // One character beyond Latin-1 makes each take two bytes.
  requireHeap(2 * length);
  return decodeText(concatBytes(chunks));
}
