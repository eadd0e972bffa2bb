// Knuth's estimate of the cost of a search ("Estimating the efficiency of backtrack programs", 1975):
// walk one random path, and let each step stand for all the branches beside it.
import type { Random } from "../random.js";
import type { Engine } from "./engine.js";
import type { Decisions } from "./flat.js";
import type { Steps } from "./steps.js";

/** In the engines' units of work, each about a nanosecond. */
export interface Estimate {
  /** Of the whole search. */
  readonly work: number;
  /** Of one probe. */
  readonly probeWork: number;
}

/** Far more than any machine will ever search. */
export const ASTRONOMICAL = 1e30;
/** What a probe costs outside the kernel, for each level and each decision. */
const LEVEL_WORK = 150;
const DECISION_WORK = 20;

function probe(engine: Engine, decisions: Decisions, random: Random): Estimate {
  const { kernel } = engine;
  const start = kernel.work();
  engine.begin(decisions);
  let before = kernel.work();
  let work = 0;
  let levels = 0;
  let paths = 1;
  for (let branches = kernel.branches(); branches > 0 && paths < ASTRONOMICAL; levels++) {
    paths *= branches;
    if (branches > 1) {
      kernel.skip(random.below(branches));
      before = kernel.work();
    }
    branches = kernel.step() ? kernel.branches() : 0;
    const after = kernel.work();
    work += paths * (after - before);
    before = after;
  }
  return { work, probeWork: before - start + LEVEL_WORK * (levels + 4) + DECISION_WORK * decisions.length };
}

/** The mean of as many probes as the budget allows, and one at least. */
export function* estimate(engine: Engine, decisions: Decisions, random: Random, budget: number): Steps<Estimate> {
  let probes = 0;
  let work = 0;
  let spent = 0;
  do {
    const sample = probe(engine, decisions, random);
    probes++;
    work += sample.work;
    spent += sample.probeWork;
    yield;
  } while (spent < budget);
  return { work: work / probes, probeWork: spent / probes };
}
