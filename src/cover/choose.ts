import { Random } from "../random.js";
import type { Engine } from "./engine.js";
import type { CoverEngine, EngineHint } from "./engines.js";
import type { FlatProblem } from "./flat.js";
import { openLinks } from "./links.js";
import { type Estimate, estimate } from "./probe.js";
import type { Steps } from "./steps.js";

export interface Choice {
  readonly engine: Engine;
  readonly hint: EngineHint;
  readonly estimate: Estimate;
  readonly mostUnits?: number;
}

export function* chooseEngine(problem: FlatProblem, _wanted: CoverEngine, _goal: "count" | "list"): Steps<Choice> {
  const engine = openLinks(problem);
  return { engine, hint: { engine: "links" }, estimate: yield* estimate(engine, [], new Random(0), 1e6) };
}
