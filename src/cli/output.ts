import {
  closeSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { BitpruneError, messageOf } from "../errors.js";
import { throwIfStopped } from "../run/options.js";
import { Exit } from "./exit.js";

/** Where results go. */
export interface Output {
  readonly isTerminal: boolean;
  /** Resolves when the data is out, so that a slow reader slows the search instead of filling memory. */
  write(data: string | Uint8Array): Promise<void>;
  /** The results are complete. */
  commit(): void;
  /** They are not. Returns the file that holds what there is, if any. */
  abandon(): string | undefined;
}

function cannotWrite(name: string, cause: unknown): BitpruneError {
  const reason = (cause as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such folder" : messageOf(cause);
  return new BitpruneError("IO_FAILED", `can't write ${name}: ${reason}`, { cause });
}

export class StandardOutput implements Output {
  readonly isTerminal: boolean = process.stdout.isTTY === true;
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    // `write` hears of each error through its callback.
    process.stdout.on("error", () => {});
  }

  async write(data: string | Uint8Array): Promise<void> {
    const failure = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) => {
      const giveUp = (): void => resolve(undefined);
      this.#signal.addEventListener("abort", giveUp);
      process.stdout.write(data, (error) => {
        this.#signal.removeEventListener("abort", giveUp);
        resolve(error);
      });
      if (this.#signal.aborted) giveUp();
    });
    // The reader, such as `head`, has all that it wants.
    if (failure?.code === "EPIPE" || failure?.code === "ECONNRESET") process.exit(Exit.answered);
    if (failure) throw cannotWrite("standard output", failure);
    throwIfStopped(this.#signal);
  }

  commit(): void {}

  abandon(): undefined {}
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Writes FILE.partial, and renames it to FILE when it is complete. Devices and pipes are written directly. */
export class FileOutput implements Output {
  readonly isTerminal: boolean = false;
  readonly #path: string;
  readonly #workingPath: string;
  readonly #descriptor: number;
  #isEmpty = true;

  constructor(path: string, inputs: readonly Stats[]) {
    const existing = statsOf(path);
    if (existing?.isDirectory()) throw new BitpruneError("INVALID_ARGUMENT", `--out ${path} is a folder; name a file`);
    this.#path = existing?.isFile() ? realpathSync(path) : path;
    this.#workingPath = existing && !existing.isFile() ? path : `${this.#path}.partial`;
    for (const target of [existing, statsOf(this.#workingPath)]) {
      if (target?.isFile() && inputs.some(({ dev, ino }) => dev === target.dev && ino === target.ino)) {
        throw new BitpruneError("INVALID_ARGUMENT", `--out ${path} would overwrite the input; choose another name`);
      }
    }
    this.#descriptor = this.#attempt(() => openSync(this.#workingPath, "w", existing?.mode));
  }

  async write(data: string | Uint8Array): Promise<void> {
    this.#attempt(() => writeFileSync(this.#descriptor, data));
    this.#isEmpty &&= data.length === 0;
  }

  commit(): void {
    if (this.#workingPath === this.#path) return;
    this.#attempt(() => {
      fsyncSync(this.#descriptor);
      closeSync(this.#descriptor);
      renameSync(this.#workingPath, this.#path);
    });
  }

  abandon(): string | undefined {
    if (this.#workingPath === this.#path) return undefined;
    if (!this.#isEmpty) return this.#workingPath;
    rmSync(this.#workingPath, { force: true });
    return undefined;
  }

  #attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw cannotWrite(this.#path, error);
    }
  }
}
