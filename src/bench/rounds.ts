// A round times some cases in new processes, one for each build. Two processes of one build can differ steadily,
// by what the JIT chose, where memory lies or which core they got. More pairs don't average that away; more
// processes do. So a round, however many pairs it has, counts as one observation.
import type { Progress } from "../run/options.js";
import { type Contender, withStarted } from "./contender.js";
import { FEWEST_VALUES, median } from "./statistics.js";

/** Milliseconds that each build spends on a case in a round. A case whose one call takes longer gets the least. */
export interface Effort {
  readonly sampleMs: number;
  readonly warmUpMs: number;
  readonly timedMs: number;
}

export const QUICK: Effort = { sampleMs: 2, warmUpMs: 8, timedMs: 16 };
export const THOROUGH: Effort = { sampleMs: 4, warmUpMs: 30, timedMs: 64 };

/** For each contender, its samples. Those at the same index were taken back to back. */
type Samples = Map<Contender, number[]>;

export class Rounds {
  readonly #contenders: readonly Contender[];
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  #count = 0;

  /** Either one contender, or the base and the head. */
  constructor(contenders: readonly Contender[], onProgress?: (progress: Progress) => void) {
    this.#contenders = contenders;
    this.#onProgress = onProgress;
  }

  /** Runs a round. For each case that did not fail, gives the median over the pairs of head ÷ base. */
  async next(names: readonly string[], effort: Effort): Promise<Map<string, number>> {
    const order = this.#count % 2 === 0 ? this.#contenders : this.#contenders.toReversed();
    const ratios = new Map<string, number>();
    await withStarted(order, async () => {
      for (const name of names) {
        const samples = await sampleCase(order, name, effort);
        if (!samples) continue;
        for (const [contender, times] of samples) contender.addTime(name, median(times));
        const [base = [], head = base] = this.#contenders.map((contender) => samples.get(contender));
        ratios.set(name, median(head.map((ms, pair) => ms / (base[pair] ?? Number.NaN))));
      }
    });
    const done = ++this.#count;
    // Beyond the least, the number of rounds depends on what they show.
    this.#onProgress?.(done <= FEWEST_VALUES ? { done, fraction: done / FEWEST_VALUES } : { done });
    return ratios;
  }

  /** Gives each case the fewest times that have an interval. */
  async fewest(names: readonly string[], effort: Effort): Promise<void> {
    for (let round = 0; round < FEWEST_VALUES && names.length > 0; round++) await this.next(names, effort);
  }
}

/** Takes the turns again and again, until each contender has had about `forMs`. Nothing if the case fails. */
async function sampleInTurns(
  turns: readonly Contender[],
  name: string,
  sampleMs: number,
  forMs: number,
): Promise<Samples | undefined> {
  const samples: Samples = new Map(turns.map((contender) => [contender, []]));
  for (let spentMs = 0; spentMs < forMs * samples.size; ) {
    for (const contender of turns) {
      const ms = await contender.time(name, sampleMs);
      if (ms === undefined) return undefined;
      samples.get(contender)?.push(ms);
      spentMs += Math.max(ms, sampleMs);
    }
  }
  return samples;
}

async function sampleCase(order: readonly Contender[], name: string, effort: Effort): Promise<Samples | undefined> {
  const areSound = (): boolean => order.every((contender) => contender.isSound(name));
  if (!areSound()) return undefined;
  for (const contender of order) if (!(await contender.open(name))) return undefined;
  if (!(await sampleInTurns(order, name, effort.sampleMs, effort.warmUpMs))) return undefined;
  // A B B A: a drift, or an advantage in going first, falls on both alike.
  const samples = await sampleInTurns([...order, ...order.toReversed()], name, effort.sampleMs, effort.timedMs);
  for (const contender of samples?.keys() ?? []) await contender.recheck(name);
  return areSound() ? samples : undefined;
}
