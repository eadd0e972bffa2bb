/** Why a call failed. Codes are stable; messages may be reworded. */
export type ErrorCode =
  /** An argument or option is of the wrong type, out of range, or at odds with another. */
  | "INVALID_ARGUMENT"
  /** A problem, or the text that holds it, can't be read. */
  | "INVALID_INPUT"
  /** The input passes a documented limit. */
  | "LIMIT_EXCEEDED"
  /** The engine that was asked for can't take this problem, or the call can't work here, as with a checkpoint in a page. */
  | "UNSUPPORTED"
  /** The signal was aborted. Its reason is the error's `cause`. */
  | "ABORTED"
  /** The signal was aborted by a time limit, such as `AbortSignal.timeout`. */
  | "TIMEOUT"
  /** A piece of work failed on every worker that tried it. */
  | "WORKER_FAILED"
  /** The machine refused more memory. */
  | "OUT_OF_MEMORY"
  /** A checkpoint is damaged, in use, or not the one for this count. It is left as it was. */
  | "CHECKPOINT_REFUSED"
  /** The queue's server can't be reached or used, or the packages for it are not installed. */
  | "QUEUE_FAILED"
  /** There is no GPU or no package for it, or the GPU counted wrongly or stayed lost. */
  | "GPU_FAILED"
  /** A file could not be read or written. */
  | "IO_FAILED";

/** Every error that bitprune throws on purpose. */
export class BitpruneError extends Error {
  override readonly name: string = "BitpruneError";
  /** Why the call failed. Test this, not the message. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  // `instanceof` alone would miss the errors of another realm.
  const isError = error instanceof Error || Object.prototype.toString.call(error) === "[object Error]";
  return isError ? (error as Error).message : String(error);
}

/** Spells out the characters that would break a line, command a terminal or reorder the text around them. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, (char) =>
    char === "\n" ? "\\n" : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const QUOTED_LENGTH = 40;

/** Shows a user's value in a message: on one line, cut short, and with no control characters. */
export function quote(value: unknown): string {
  if (typeof value === "string") {
    return printable(JSON.stringify(value.length > QUOTED_LENGTH ? `${value.slice(0, QUOTED_LENGTH)}…` : value));
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "a list" : "an object";
}
