// The elements of one name in a stream of XML, through sax.
import sax from "sax";
import { latin1 } from "#platform";
import { describeByteLimit, requireHeap } from "./bytes.js";
import { LineError } from "./text.js";

export interface Element {
  readonly line: number;
  /** Names are in lower case. */
  readonly attributes: Readonly<Record<string, string>>;
}

const MAX_DEPTH = 100;
const MAX_ATTRIBUTES = 100;
const MAX_BYTES_BETWEEN: number = 16 * 2 ** 20;
/** sax builds a value a character at a time, and V8 keeps a node for each. */
const HEAP_PER_BYTE = 32;

/** Yields the elements that have arrived, without waiting for more. */
export async function* readElements(chunks: AsyncIterable<Uint8Array>, wanted: string): AsyncGenerator<Element[]> {
  // Not strict, since a bare "&" in an author's name is no reason to lose the data.
  const parser = sax.parser(false, { lowercase: true, position: true });
  // Its own limit, of 64 KiB for an attribute, is global and too low.
  Object.assign(parser, { bufferCheckPosition: Number.POSITIVE_INFINITY });
  const elements: Element[] = [];
  let [depth, attributeCount, lastPosition] = [0, 0, 0];
  let fault: LineError | undefined;
  const fail = (message: string, code?: "LIMIT_EXCEEDED"): void => {
    fault ??= new LineError(parser.line + 1, `the XML ${message}`, code);
  };
  parser.onerror = ({ message }) => {
    fail(`is damaged (${message.split("\n")[0]})`);
    parser.resume();
  };
  parser.onclosetag = () => depth--;
  parser.onattribute = () => {
    if (++attributeCount > MAX_ATTRIBUTES) fail(`has an element with more than ${MAX_ATTRIBUTES} attributes`);
  };
  parser.onopentag = ({ name, attributes }) => {
    attributeCount = 0;
    if (++depth > MAX_DEPTH) fail(`is nested more than ${MAX_DEPTH} deep`);
    if (name !== wanted || fault) return;
    elements.push({ line: parser.line + 1, attributes: attributes as Element["attributes"] });
    lastPosition = parser.position;
  };
  for await (const chunk of chunks) {
    requireHeap(chunk.length * HEAP_PER_BYTE);
    parser.write(latin1(chunk));
    yield elements.splice(0);
    if (parser.position - lastPosition > MAX_BYTES_BETWEEN) {
      fail(`passes the limit of ${describeByteLimit(MAX_BYTES_BETWEEN)} without a <${wanted}>`, "LIMIT_EXCEEDED");
    }
    if (fault) throw fault;
  }
  if (depth > 0) fail("is cut short");
  if (fault) throw fault;
}
