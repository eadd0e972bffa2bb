import type { CountPlan, UnitRange } from "./count-job.js";
import type { Progress } from "./options.js";

export function sizeOf(range: UnitRange): number {
  return range.end - range.start;
}

export function unitsIn(ranges: readonly UnitRange[]): number {
  return ranges.reduce((units, range) => units + sizeOf(range), 0);
}

function workIn({ workBefore }: CountPlan, ranges: readonly UnitRange[]): number {
  if (!workBefore) return unitsIn(ranges);
  return ranges.reduce((work, { start, end }) => work + (workBefore(end) - workBefore(start)), 0);
}

/** How much is finished of some ranges of a count. */
export class CountProgress {
  readonly #plan: CountPlan;
  readonly #total: number;
  readonly #totalWork: number;
  #done = 0;
  #work = 0;

  constructor(plan: CountPlan, wanted: readonly UnitRange[]) {
    this.#plan = plan;
    this.#total = unitsIn(wanted);
    this.#totalWork = workIn(plan, wanted);
  }

  add(finished: readonly UnitRange[]): Required<Progress> {
    this.#done += unitsIn(finished);
    this.#work += workIn(this.#plan, finished);
    const fraction = this.#done === this.#total ? 1 : Math.min(1, this.#work / this.#totalWork || 0);
    return { done: this.#done, total: this.#total, fraction };
  }
}
