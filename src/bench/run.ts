import { acceptOptions } from "../run/option-names.js";
import { MIN_VALUES } from "./analyse/statistics.js";
import { Contender, withStarted } from "./measure/contender.js";
import { checkAll, countAll } from "./measure/passes.js";
import { QUICK, Rounds, THOROUGH } from "./measure/rounds.js";
import { findTarget } from "./measure/target.js";
import { BENCH_OPTIONS, type BenchOptions, checkBenchOptions, selectCases } from "./options.js";
import type { BenchResults } from "./results.js";
import { withPartial } from "./timed-out.js";

/**
 * Runs a suite, in processes of its own. A case that fails does not make the call fail: it has a `failure`.
 *
 * @example
 * const { cases } = await runBenchmarks({ suite: "bench/suite.js", quick: true });
 */
export async function runBenchmarks(options: BenchOptions = {}): Promise<BenchResults> {
  const accepted = acceptOptions("runBenchmarks", options, BENCH_OPTIONS);
  checkBenchOptions(accepted);
  const contender = new Contender(findTarget(undefined, accepted.suite), accepted);
  let names = new Set<string>();
  const isTimed = (name: string): boolean => accepted.time !== false && contender.isSound(name);

  async function measure(): Promise<void> {
    await withStarted([contender], async () => {
      names = selectCases(contender.cases, accepted);
      await checkAll([contender], names);
    });
    await countAll([contender], names);
    await new Rounds([contender], accepted.onProgress).fewest(
      [...names].filter(isTimed),
      accepted.quick ? QUICK : THOROUGH,
    );
  }

  function isUnfinished(name: string): boolean {
    const result = contender.resultOf(name);
    return !result || contender.awaitsCount(name) || (isTimed(name) && result.times.length < MIN_VALUES);
  }

  return withPartial(measure, async (isStopped) => ({
    ...(await contender.results()),
    unfinished: isStopped ? [...names].filter(isUnfinished) : undefined,
  }));
}
