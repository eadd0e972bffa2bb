// Compares two sides. Each is a build to run, or results that were saved.

import { isDeepStrictEqual } from "node:util";
import { BitpruneError, quote } from "../errors.js";
import { acceptOptions } from "../run/option-names.js";
import { trueOrFalse } from "../validate.js";
import {
  type BenchComparison,
  type CasePair,
  COMPARISON_FORMAT,
  changeOf,
  pairCases,
  statusOf,
  type TimeChange,
  timeChange,
  timesOf,
} from "./analyse/comparison.js";
import { judgePairedTimes } from "./analyse/paired.js";
import { estimateRatio } from "./analyse/statistics.js";
import { Contender, withStarted } from "./measure/contender.js";
import { checkAll, countAll } from "./measure/passes.js";
import { QUICK, Rounds, THOROUGH } from "./measure/rounds.js";
import { BENCH_OPTIONS, type BenchOptions, checkBenchOptions, selectCases } from "./options.js";
import type { BenchResults, CaseResult } from "./results.js";
import { isSaved, openSides, type Side, type SideOptions } from "./sides.js";
import { withPartial } from "./timed-out.js";

/** Options of `compareBenchmarks`. */
export interface CompareOptions extends BenchOptions {
  /** What to compare with the base, in the same forms. By default this build, or the suite where it is. */
  readonly head?: string | BenchResults;
  /** How much more work, cost, memory or time is a regression, in percent. By default 5. */
  readonly threshold?: number;
  /** Lets cost and memory fail a case, where they are otherwise only shown. */
  readonly strict?: boolean;
  /** Lets time fail a case against saved results too, where it is otherwise only advice. */
  readonly failOnTime?: boolean;
}

export const DEFAULT_THRESHOLD = 5;

function checkCompareOptions(options: CompareOptions): void {
  checkBenchOptions(options);
  for (const name of ["strict", "failOnTime"] as const) trueOrFalse(name, options[name]);
  const { threshold = DEFAULT_THRESHOLD } = options;
  if (!Number.isFinite(threshold) || threshold < 0) {
    throw new BitpruneError("INVALID_ARGUMENT", `threshold must be a percentage of 0 or more, not ${quote(threshold)}`);
  }
  if (options.failOnTime && options.time === false) {
    throw new BitpruneError("INVALID_ARGUMENT", "--fail-on-time can't be used with --no-time");
  }
}

function timingFor(sides: readonly Side[], { time = true, failOnTime }: CompareOptions): BenchComparison["timing"] {
  const saved = sides.filter(isSaved);
  if (time && saved.length === 0) return "paired";
  const hasTimes = saved.every(({ cases }) => cases.some(({ times }) => times.length > 0));
  if (time && hasTimes) return failOnTime ? "unpaired" : "advice";
  if (!failOnTime) return "none";
  throw new BitpruneError("INVALID_ARGUMENT", "the saved results have no times, so --fail-on-time could catch nothing");
}

function doubtsAbout({ base, head, timing, changes }: BenchComparison): string[] {
  const doubts: string[] = [];
  const isUnpaired = timing === "advice" || timing === "unpaired";
  if (isUnpaired && !isDeepStrictEqual([base.machine, base.node], [head.machine, head.node])) {
    doubts.push("the two sides ran on different machines or versions of Node, so their times say little");
  }
  if (changes.some(({ cost }) => cost) && Number.parseInt(base.node, 10) !== Number.parseInt(head.node, 10)) {
    doubts.push("the two sides ran on different major versions of Node, which may count blocks differently");
  }
  if (changes.every(({ status, regressed }) => status !== "compared" && !regressed)) {
    doubts.push("no case has the same name and input on both sides, so nothing was compared");
  }
  return doubts;
}

function resultOf(side: Side, name: string): CaseResult | undefined {
  return isSaved(side) ? side.cases.find((result) => result.name === name) : side.resultOf(name);
}

/** One comparison, from its first check to its verdicts. */
class Comparer {
  readonly #sides: readonly [Side, Side];
  readonly #contenders: readonly Contender[];
  readonly #options: CompareOptions;
  readonly #rules: Pick<BenchComparison, "threshold" | "strict" | "timing">;
  readonly #rounds: Rounds;
  readonly #times: Map<string, TimeChange> = new Map();
  #names: ReadonlySet<string> = new Set();

  constructor(base: Side, head: Side, options: CompareOptions) {
    const { threshold = DEFAULT_THRESHOLD, strict = false } = options;
    this.#sides = [base, head];
    this.#contenders = this.#sides.filter((side) => side instanceof Contender);
    this.#options = options;
    this.#rules = { threshold, strict, timing: timingFor(this.#sides, options) };
    this.#rounds = new Rounds(this.#contenders, options.onProgress);
  }

  get #limit(): number {
    return 1 + this.#rules.threshold / 100;
  }

  async measure(): Promise<void> {
    await withStarted(this.#contenders, async () => {
      this.#names = selectCases([...this.#sides[0].cases, ...this.#sides[1].cases], this.#options);
      await checkAll(this.#contenders, this.#names);
    });
    const comparable = [...this.#names].filter((name) => statusOf(this.#pair(name)) === "compared");
    const [saved] = this.#sides.filter(isSaved);
    const countable = comparable.filter((name) => this.#awaitsCount(name));
    await countAll(this.#contenders, countable, (name) => saved && resultOf(saved, name)?.counts);
    if (this.#rules.timing === "paired") await this.#timePaired(comparable);
    else if (this.#rules.timing !== "none") await this.#timeUnpaired(comparable);
  }

  async findings(isStopped: boolean): Promise<BenchComparison> {
    const unfinished = isStopped ? [...this.#names].filter((name) => this.#isUnfinished(name)) : undefined;
    const resultsOf = async (side: Side): Promise<BenchResults> => {
      const results = isSaved(side) ? side : await side.results();
      const cases = results.cases.filter(({ name }) => this.#names.has(name) && this.#isChecked(name));
      return { ...results, cases, unfinished };
    };
    const [base, head] = await Promise.all([resultsOf(this.#sides[0]), resultsOf(this.#sides[1])]);
    const changes = pairCases(base, head).map(({ name }) =>
      changeOf(this.#pair(name), this.#times.get(name), this.#rules),
    );
    const regressed = changes.some((change) => change.regressed);
    const isEmpty = changes.every(({ status }) => status !== "compared");
    const isPartial = isStopped || this.#sides.some((side) => isSaved(side) && side.unfinished);
    const undecided = isPartial || isEmpty || changes.some((change) => change.undecided);
    return { format: COMPARISON_FORMAT, version: 1, regressed, undecided, ...this.#rules, changes, base, head };
  }

  #pair(name: string): CasePair {
    return { name, base: resultOf(this.#sides[0], name), head: resultOf(this.#sides[1], name) };
  }

  /** Whether every side that has the case has a result for it. */
  #isChecked(name: string): boolean {
    return this.#contenders.every((side) => side.resultOf(name) || !side.cases.some((listed) => listed.name === name));
  }

  /** A count is of use only if the other side has one too, or will have. */
  #awaitsCount(name: string): boolean {
    const isAwaited = (side: Side): boolean => !isSaved(side) && side.awaitsCount(name);
    const isPossible = this.#sides.every((side) => isAwaited(side) || resultOf(side, name)?.counts);
    return isPossible && statusOf(this.#pair(name)) === "compared" && this.#sides.some(isAwaited);
  }

  #isUnfinished(name: string): boolean {
    if (!this.#isChecked(name) || this.#awaitsCount(name)) return true;
    const isTimed = this.#rules.timing !== "none" && statusOf(this.#pair(name)) === "compared";
    return isTimed && (this.#times.get(name)?.verdict ?? "noisy") === "noisy";
  }

  async #timePaired(names: readonly string[]): Promise<void> {
    const costlier = names.filter(
      (name) => changeOf(this.#pair(name), undefined, this.#rules).cost?.verdict === "more",
    );
    const nextRound = this.#rounds.next.bind(this.#rounds);
    const isQuick = this.#options.quick ?? false;
    await judgePairedTimes(nextRound, names, this.#limit, isQuick, { costlier, changes: this.#times });
  }

  /** With saved results, only one side at most can be timed now. */
  async #timeUnpaired(names: readonly string[]): Promise<void> {
    await this.#timeAnew(names, this.#options.quick ?? false);
    const suspects = names.filter((name) => this.#times.get(name)?.verdict === "slower");
    if (this.#rules.timing === "unpaired") await this.#timeAnew(suspects, false);
  }

  async #timeAnew(names: readonly string[], isQuick: boolean): Promise<void> {
    for (const name of names) this.#times.delete(name);
    for (const contender of this.#contenders) {
      for (const name of names) contender.forgetTimes(name);
      await this.#rounds.fewest(names, isQuick ? QUICK : THOROUGH);
    }
    for (const name of names) {
      const [before, after] = timesOf(this.#pair(name));
      const estimate = estimateRatio(before, after);
      if (estimate) this.#times.set(name, timeChange(estimate, Math.min(before.length, after.length), this.#limit));
    }
  }
}

export async function compareSides(base: Side, head: Side, options: CompareOptions = {}): Promise<BenchComparison> {
  const comparer = new Comparer(base, head, options);
  return withPartial(
    () => comparer.measure(),
    (isStopped) => comparer.findings(isStopped),
  );
}

/** `compareBenchmarks` for the command, whose options are known to have the right names. */
export async function compareWith(
  base: string | BenchResults,
  options: CompareOptions & SideOptions,
): Promise<BenchComparison> {
  checkCompareOptions(options);
  const sides = await openSides(base, options.head, options);
  if (sides.some((side) => isSaved(side) && side.unfinished)) {
    options.onWarning?.("the saved results were cut short by a time limit, so they may lack cases or figures");
  }
  const comparison = await compareSides(...sides, options);
  for (const doubt of doubtsAbout(comparison)) options.onWarning?.(doubt);
  return comparison;
}

/**
 * Compares answers, work, cost, memory and time with a base. A regression does not make the call fail: it sets `regressed`.
 * @param base A git ref, the folder of another build, the path of a results file, or results.
 *
 * @example
 * const { regressed, changes } = await compareBenchmarks("main", { suite: "bench/suite.js", strict: true });
 */
export async function compareBenchmarks(
  base: string | BenchResults,
  options: CompareOptions = {},
): Promise<BenchComparison> {
  const names = ["head", "threshold", "strict", "failOnTime", ...BENCH_OPTIONS] as const;
  return compareWith(base, acceptOptions("compareBenchmarks", options, names));
}
