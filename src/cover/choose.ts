// Chooses an engine by trials on the problem at hand. They are seeded and measured in work, never by a
// clock, so the choice is the same everywhere. They get a few hundredths of what the search seems to need.
import { BitpruneError } from "../errors.js";
import { openBitset } from "./bitset.js";
import { type Choice, type Goal, surveyBudget } from "./choice.js";
import { chooseFrontier } from "./choose-frontier.js";
import type { Engine } from "./engine.js";
import type { CoverEngine } from "./engines.js";
import type { FlatProblem } from "./flat.js";
import { openLinks } from "./links.js";
import { estimate } from "./probe.js";
import type { Steps } from "./steps.js";

/** A search that is over within this, plus a few passes over the problem, is not worth a second engine. */
const EASY_WORK = 200_000;
const EASY_WORK_PER_ENTRY = 10;
const EASY_WORK_PER_ITEM = 50;
const LEAST_PROBES = 12;
/** Trying `frontier` takes about this much, so it can't improve on less. */
const LEAST_FRONTIER_RIVAL = 25e6;
/** `frontier` has the heaviest tail when an estimate is wrong, so it must seem clearly faster. */
const FRONTIER_MARGIN = 1.15;
/** In a search that will never end, what counts is the first cover, and a fixed order can take ages to reach it. */
const MOST_FRONTIER_LISTING_WORK = 1e11;

function* surveyed(engine: Engine, name: string, budget: number): Steps<Choice> {
  const found = yield* estimate(engine, [], 0, budget, LEAST_PROBES);
  return { engine, hint: { engine: name }, estimate: found, work: found.work };
}

/** Surveys again, at a length that suits the size of the search. */
function* refined(choice: Choice, goal: Goal): Steps<Choice> {
  const budget = surveyBudget(choice.work, goal);
  return budget > 2 * surveyBudget(0, goal) ? yield* surveyed(choice.engine, choice.hint.engine, budget) : choice;
}

/** The two branch alike, so their trees are of about one size, and the work of a node decides. */
function* linksOrBitset(links: Engine, problem: FlatProblem, goal: Goal): Steps<Choice> {
  const first = yield* surveyed(links, "links", surveyBudget(0, goal));
  const bitset = openBitset(problem);
  yield;
  if (typeof bitset === "string") return first;
  const second = yield* surveyed(bitset, "bitset", surveyBudget(first.work / 4, goal));
  const isClose = first.estimate.workPerNode < 2 * second.estimate.workPerNode;
  const rival = isClose ? yield* refined(first, goal) : first;
  return second.estimate.workPerNode < rival.estimate.workPerNode ? second : rival;
}

function* chooseAny(problem: FlatProblem, goal: Goal): Steps<Choice> {
  const links = openLinks(problem);
  yield;
  const easyWork = EASY_WORK + EASY_WORK_PER_ENTRY * problem.items.length + EASY_WORK_PER_ITEM * problem.itemCount;
  links.begin([]);
  if (yield* links.runUntil(easyWork)) {
    const work = links.kernel.work();
    return { engine: links, hint: { engine: "links" }, estimate: { work, workPerNode: 0, probeWork: work }, work };
  }
  const best = yield* refined(yield* linksOrBitset(links, problem, goal), goal);
  if (best.work < LEAST_FRONTIER_RIVAL || (goal === "list" && best.work > 10 * MOST_FRONTIER_LISTING_WORK)) return best;
  const frontier = yield* chooseFrontier(problem, goal, best.work);
  if (typeof frontier === "string" || (goal === "list" && frontier.work > MOST_FRONTIER_LISTING_WORK)) return best;
  return frontier.work * FRONTIER_MARGIN < best.work ? frontier : best;
}

function* chooseNamed(problem: FlatProblem, wanted: CoverEngine, goal: Goal): Steps<Choice | string> {
  if (wanted === "frontier") return yield* chooseFrontier(problem, goal, Number.POSITIVE_INFINITY);
  const engine = wanted === "bitset" ? openBitset(problem) : openLinks(problem);
  yield;
  if (typeof engine === "string") return engine;
  return yield* refined(yield* surveyed(engine, wanted, surveyBudget(0, goal)), goal);
}

export function* chooseEngine(problem: FlatProblem, wanted: CoverEngine, goal: Goal): Steps<Choice> {
  const choice = yield* wanted === "auto" ? chooseAny(problem, goal) : chooseNamed(problem, wanted, goal);
  if (typeof choice !== "string") return choice;
  throw new BitpruneError("UNSUPPORTED", `the ${wanted} engine can't take this problem: ${choice}; use auto or links`);
}
