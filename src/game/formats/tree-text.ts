// A depth and its leaves, or nested lists: streams the text into the kernel, and deals with each token that the kernel stops at.
import { latin1 } from "#platform";
import { BitpruneError, type ErrorCode, quote } from "../../errors.js";
import { decodeText, tooLong } from "../../input/bytes.js";
import { isBlankOrComment, isEmptyRow, LineError, type Warn } from "../../input/text.js";
import { describeNestingLimit, describeNodeLimit, type TreeKernel } from "../engines/tree-kernel.js";
import { describeLeafCount, parseScore, whyTokenIsNoScore } from "../problem/tree.js";

/** The text takes no memory. This only puts an end to input that has none. */
const MAX_TEXT_BYTES = 2 ** 30;

const [LF, CR, SPACE] = [0x0a, 0x0d, 0x20];
const ASIDE_MARKS: Uint8Array = Uint8Array.from("/#`,;", (mark) => mark.charCodeAt(0));
/** Enough of a line to tell what it is. */
const SHOWN_BYTES = 1000;

const FORMS = 'a tree is a depth and its leaves, as in "2 3 5 2 9", or nested lists, as in [[3,5],[2,9]]';

export class TreeReader {
  readonly #kernel: TreeKernel;
  /** Unknown until the first token, and then either the depth or "lists". */
  #form: number | "lists" | undefined;
  readonly #from: "leaves" | "lists" | undefined;
  readonly #warn: Warn;
  #bytesSeen = 0;
  /** The text so far ends inside a line that is being skipped. */
  #isSkipping = false;
  #firstTitle: LineError | undefined;
  #memory: Uint8Array = new Uint8Array();

  constructor(kernel: TreeKernel, from: "leaves" | "lists" | undefined, warn: Warn) {
    this.#from = from;
    this.#warn = warn;
    this.#kernel = kernel;
    kernel.beginText();
  }

  add(chunk: Uint8Array): void {
    const kernel = this.#kernel;
    this.#bytesSeen += chunk.length;
    if (this.#bytesSeen > MAX_TEXT_BYTES) throw tooLong("the input", MAX_TEXT_BYTES);
    for (let offset = 0; offset < chunk.length; ) {
      const piece = chunk.subarray(offset, offset + kernel.roomBytes());
      const address = kernel.roomAddress();
      this.#bytes().set(piece, address);
      kernel.addText(piece.length);
      if (this.#isSkipping) this.#skipLine(address);
      offset += piece.length;
      this.#read();
    }
  }

  finish(): void {
    const kernel = this.#kernel;
    kernel.endText();
    this.#read();
    if (this.#form === undefined)
      throw this.#firstTitle ?? new BitpruneError("INVALID_INPUT", `the input is empty; ${FORMS}`);
    if (this.#form === "lists") {
      if (kernel.openLists() > 0)
        this.#refuse(`the input ends too soon, with ${kernel.openLists()} ${this.#brackets()[0]} still open`);
    } else if (kernel.leavesAdded() !== 2 ** this.#form) {
      throw new BitpruneError("INVALID_INPUT", describeLeafCount(this.#form, kernel.leavesAdded()));
    }
  }

  #bytes(): Uint8Array {
    // A view is emptied when the memory grows.
    if (this.#memory.length === 0) this.#memory = new Uint8Array(this.#kernel.memory.buffer);
    return this.#memory;
  }

  #read(): void {
    const kernel = this.#kernel;
    while (!kernel.read()) {
      if (this.#skipAside()) continue;
      const token = this.#token();
      if (this.#form === undefined) this.#takeFirst(token);
      else if (this.#form === "lists") this.#takeInLists(token);
      else this.#takeScore(token);
    }
    if (typeof this.#form === "number" && kernel.leavesAdded() > kernel.MAX_NODES.value) {
      throw new BitpruneError("INVALID_INPUT", describeLeafCount(this.#form, `over ${kernel.MAX_NODES.value}`));
    }
  }

  /** Turns the text from an address to the end of its line into spaces, which keeps the kernel's count of lines. */
  #skipLine(start: number): void {
    const text = this.#bytes().subarray(start, this.#kernel.roomAddress());
    const end = text.findIndex((byte) => byte === LF || byte === CR);
    this.#isSkipping = end < 0;
    text.fill(SPACE, 0, end < 0 ? text.length : end);
  }

  /** Skips a comment, a fence, an empty row or a title, if the kernel has stopped at one. */
  #skipAside(): boolean {
    const start = this.#kernel.cursorAddress();
    const bytes = this.#bytes().subarray(start, Math.min(start + SHOWN_BYTES, this.#kernel.roomAddress()));
    // Unusual numbers come this way by the million.
    if (
      this.#form !== undefined &&
      !bytes.subarray(0, this.#kernel.tokenLength()).some((byte) => ASIDE_MARKS.includes(byte))
    )
      return false;
    const rest = /^[^\r\n]*/.exec(latin1(bytes))?.[0] ?? "";
    const isTitle =
      this.#form === undefined && /^[^\d[(]*[A-Za-z]{2}[^[(\d]*\d{0,4}\D*$/.test(rest) && !/^\S*[[({]/.test(rest);
    const slashes = rest.slice(0, this.#kernel.tokenLength() + 1).indexOf("//");
    const isWhole = isBlankOrComment(rest) || (this.#form !== "lists" && isEmptyRow(rest));
    if (!isWhole && isTitle) {
      this.#firstTitle ??= this.#errorFor(`${quote(this.#token())} is neither a depth nor "["; ${FORMS}`);
      const advice = /\b(?:min|max)(?:imi[sz]\w+)?\b/i.test(rest) ? "; --root says who moves first" : "";
      const title = quote(decodeText(bytes.subarray(0, rest.length)));
      if (advice || /\d/.test(rest)) this.#warn(`line ${this.#kernel.line()} is skipped as a title: ${title}${advice}`);
    }
    if (isWhole || isTitle || slashes > 0) this.#skipLine(start + (isWhole || isTitle ? 0 : slashes));
    return isWhole || isTitle || slashes > 0;
  }

  /** Those of the innermost list, in quotes. */
  #brackets(): [string, string] {
    return this.#kernel.closer() === "]".charCodeAt(0) ? ['"["', '"]"'] : ['"("', '")"'];
  }

  #token(): string {
    const start = this.#kernel.cursorAddress();
    const length = this.#kernel.tokenLength();
    const token = decodeText(this.#bytes().subarray(start, start + length));
    const limit = this.#kernel.MAX_TOKEN_BYTES.value;
    if (length <= limit) return token;
    return this.#refuse(`${quote(token)} is longer than the limit of ${limit} bytes for a number`, "LIMIT_EXCEEDED");
  }

  #takeFirst(token: string): void {
    const isOpener = token === "[" || token === "(";
    if (this.#from && isOpener !== (this.#from === "lists")) {
      this.#refuse(`expected ${isOpener ? "a depth" : "a bracket"} for --from ${this.#from}, not ${quote(token)}`);
    }
    if (isOpener) {
      this.#form = "lists";
      this.#kernel.acceptLists();
      return;
    }
    if (this.#firstTitle && token.startsWith("{"))
      this.#refuse("JSON can't have a title; remove it, or start it with #");
    const depth = parseScore(token);
    const limit = this.#kernel.MAX_DEPTH.value;
    if (depth === undefined) this.#refuse(`${quote(token)} is neither a depth nor "["; ${FORMS}`);
    if (!Number.isInteger(depth) || depth < 0 || depth > limit) {
      const reason = `the first number is the depth, a whole number from 0 to ${limit}, not ${quote(token)}`;
      this.#refuse(reason, depth > limit ? "LIMIT_EXCEEDED" : "INVALID_INPUT");
    }
    this.#form = depth + 0;
    this.#kernel.acceptDepth(depth);
  }

  #takeInLists(token: string): void {
    const kernel = this.#kernel;
    if (kernel.openLists() === 0) this.#refuse(`${quote(token)} follows the end of the tree`);
    const [opener, closer] = this.#brackets();
    if (!kernel.expectsValue()) {
      this.#refuse(token === "," ? "an earlier comma is missing" : `expected "," or ${closer} before ${quote(token)}`);
    }
    if (/^[\])]/.test(token) && kernel.isListEmpty())
      this.#refuse("an empty list has no value; give it a leaf or remove it");
    if (/^[\]),]/.test(token))
      this.#refuse(`expected a number or ${opener} before ${quote(token)}; add one, or remove a comma`);
    if (kernel.isFull()) this.#refuse(describeNodeLimit(kernel), "LIMIT_EXCEEDED");
    if (/^[[(]/.test(token)) this.#refuse(describeNestingLimit(kernel), "LIMIT_EXCEEDED");
    // Most likely [1,000], which would otherwise be read as two leaves.
    if (/^0\d/.test(token)) this.#refuse(`${quote(token)} has a leading zero; remove it, or the comma inside a number`);
    this.#takeScore(token);
  }

  #takeScore(token: string): void {
    this.#kernel.acceptScore(parseScore(token) ?? this.#refuse(whyTokenIsNoScore(token)));
  }

  #errorFor(reason: string, code?: ErrorCode): LineError {
    return new LineError(this.#kernel.line(), reason, code, `, column ${this.#kernel.column()}`);
  }

  #refuse(reason: string, code?: ErrorCode): never {
    throw this.#errorFor(reason, code);
  }
}
