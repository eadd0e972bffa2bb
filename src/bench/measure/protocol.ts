// What the harness and a runner process say to each other, as JSON over Node's IPC channel.
// The two may come from different releases, so version 1 must be spoken for ever. See docs/benchmark-method.md.
// An optional field may be missing because the other end is older.
import type { Counts } from "../results.js";

export const PROTOCOL = 1;

/** The entry in a build's `imports` that names its runner. */
export const RUNNER_IMPORT = "#bench-runner";
/** The entry that names its built-in suite. */
export const SUITE_IMPORT = "#bench-suite";

export interface SuiteSource {
  /** An absolute path. By default the runner loads the built-in suite of its own build. */
  readonly suite?: string;
  /** The folder of the build that the suite gets when it imports "bitprune". */
  readonly bitprune?: string;
  /** Whether to compile TypeScript and stand in for vitest and tinybench. That takes hooks, which slow every import. */
  readonly isAdapted?: boolean;
}

export interface ListedCase {
  readonly name: string;
  readonly quick: boolean;
  readonly timeOnly?: boolean;
  /** Which of a tinybench script's runs has this case. To measure the case, load the script only that far. */
  readonly stage?: number;
}

/** What a call of a case gave. */
export interface Outcome {
  /** As `summarise` writes it. */
  readonly answer: string;
  readonly work?: number;
}

/** The times of a call, in milliseconds, over some calls in a row. */
export interface Sample {
  /** The median. */
  readonly ms: number;
  /** The mean, without the time for which other programs had the core. */
  readonly meanMs?: number;
  readonly calls?: number;
}

type Nothing = Record<never, never>;

export interface Operations {
  load: {
    request: SuiteSource & { readonly protocols: readonly number[]; readonly stage?: number };
    reply: { readonly protocol: number; readonly cases: readonly ListedCase[] };
  };
  /** Calls a case once, and gives the digest of its input and the answer that it should have. */
  check: {
    request: { readonly name: string };
    reply: Outcome & { readonly input: string; readonly expected?: string; readonly changesState?: true };
  };
  /** Prepares a case for `time`, and calls it once. */
  open: { request: { readonly name: string }; reply: Nothing };
  /** Calls the open case for `ms` milliseconds, or once if that is longer, and gives the median time of a call. */
  time: { request: { readonly ms: number }; reply: Sample };
  /** What the latest call of the open case gave. It ends the work on that case. */
  outcome: { request: Nothing; reply: Outcome };
  /** Only for a counting process, which is always of the harness's own release, and counts one case. */
  count: {
    /** Files are named from `root`. `calls` is the number that the other side made. */
    request: { readonly name: string; readonly root: string; readonly calls?: number; readonly maxCalls?: number };
    /** `isRepeated` says that the mean cost was that of a single earlier call. */
    reply: { readonly counts: Counts; readonly isRepeated: boolean };
  };
}

export type Operation = keyof Operations;
export type RequestOf<Op extends Operation> = Operations[Op]["request"];
export type ReplyOf<Op extends Operation> = Operations[Op]["reply"];

export type Request = { [Op in Operation]: { readonly id: number; readonly op: Op } & RequestOf<Op> }[Operation];
export type Failure = { readonly error: string };
export type Reply = { readonly replyTo: number } & (ReplyOf<Operation> | Failure);
