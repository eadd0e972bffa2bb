// The results file. Users store it, so every release must read each version that any earlier release wrote.

export const RESULTS_FORMAT = "bitprune-bench";
export const RESULTS_VERSION = 1;

/** What one case gave. */
export interface CaseResult {
  readonly name: string;
  /** Whether quick runs include it. */
  readonly quick: boolean;
  /** Why the case failed: a wrong answer, an error or a crash. The fields below may then be missing. */
  readonly failure?: string;
  /** A digest of the input. */
  readonly input?: string;
  /** The answer as text. A long one is cut short, and ends with its digest. */
  readonly answer?: string;
  /** Whether the case has an expected answer. */
  readonly checked?: boolean;
  /** The count that the case's `work` gave. */
  readonly work?: number;
  /** Milliseconds a call: the best sample of each process in which the case was timed. */
  readonly times: readonly number[];
}

/** A run of a suite, as `bench run -o` saves it. */
export interface BenchResults {
  readonly format: typeof RESULTS_FORMAT;
  readonly version: typeof RESULTS_VERSION;
  /** In ISO 8601. */
  readonly date: string;
  /** The name of the suite's file, unless it is the built-in one. */
  readonly suite?: string;
  /** The version of bitprune that was measured, if any was. */
  readonly bitprune?: string;
  /** The git commit that was measured, if any. It ends with `-dirty` if tracked files had been changed. */
  readonly commit?: string;
  /** The version of Node. */
  readonly node: string;
  readonly machine: { readonly cpu: string; readonly cores: number; readonly os: string; readonly arch: string };
  readonly cases: readonly CaseResult[];
}

export type Provenance = Omit<BenchResults, "cases">;
