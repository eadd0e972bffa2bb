// What passes between the pool and its workers.
import { deserialize, serialize } from "node:v8";
import type { ErrorCode } from "../errors.js";

export interface Request {
  readonly jobId: number;
  readonly kind: string;
  readonly board: SharedArrayBuffer;
  readonly task: unknown;
}

/** A thrown error would lose its class and code on the way back, so expected ones travel as data. */
export type Reply = { readonly result: unknown } | { readonly code: ErrorCode; readonly message: string };

const FLAG_BYTES = 4;

/**
 * The memory that a job shares with its workers: a flag that says it has ended, then its spec.
 * Passing it with each task costs nothing, however large the spec.
 */
export class JobBoard {
  readonly memory: SharedArrayBuffer;
  readonly #flag: Int32Array;

  constructor(memory: SharedArrayBuffer) {
    this.memory = memory;
    this.#flag = new Int32Array(memory, 0, 1);
  }

  static holding(spec: unknown): JobBoard {
    const bytes = serialize(spec);
    const memory = new SharedArrayBuffer(FLAG_BYTES + bytes.length);
    new Uint8Array(memory, FLAG_BYTES).set(bytes);
    return new JobBoard(memory);
  }

  /** A private copy: typed arrays in the spec would otherwise be views of the shared memory. */
  readSpec(): unknown {
    return deserialize(Buffer.from(new Uint8Array(this.memory, FLAG_BYTES)));
  }

  get ended(): boolean {
    return Atomics.load(this.#flag, 0) !== 0;
  }

  end(): void {
    Atomics.store(this.#flag, 0, 1);
  }
}
