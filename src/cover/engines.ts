import type { Engine } from "./engine.js";
import type { FlatProblem } from "./flat.js";
import { openLinks } from "./links.js";

/** How exact covers are searched for. All engines find the same covers, each in an order of its own. */
export type CoverEngine = "auto" | "links";

export const COVER_ENGINES: readonly CoverEngine[] = ["auto", "links"];

/** An engine's name and settings. It may come from a file that another release wrote, so nothing in it is trusted. */
export interface EngineHint {
  readonly engine: string;
  readonly [setting: string]: unknown;
}

/** The engine that was hinted at, or else dancing links. */
export function openHinted(problem: FlatProblem, _hint: EngineHint): Engine {
  return openLinks(problem);
}
