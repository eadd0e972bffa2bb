// The split `queens-join/1`. Checkpoints store the numbers of its units, which docs/checkpoint-format.md defines.

import { type CountKind, countKind } from "../../run/count.js";
import { JOIN_SIZES } from "../engines/choose.js";
import { type Arms, JoinKernel, type JoinLayout, joinBytes } from "../engines/join.js";
import { columnsIn } from "../problem/board.js";
import { type SizedSpec, withDistinct } from "./distinct.js";
import { scattered } from "./scatter.js";

/** The units whose left arm has one size. */
interface Group {
  readonly start: number;
  readonly units: number;
  readonly lefts: readonly number[];
  readonly rights: readonly number[];
  readonly work: number;
}

/** Right arms are taken this many at a time, with every left arm, so that their quadrants stay in the kernel's cache. */
const TILE_WIDTH = 32;

/** Fitted to measured times from N = 17 to 21: a unit's work falls off like a bell curve as its arms grow unequal. */
const WORK_FALLOFF = 2.5;

/** It takes a quarter of a second or more. */
const FIRST_LONG_SIZE = 17;

export class JoinUnits {
  readonly count: number = 0;
  readonly #groups: Group[] = [];

  constructor(size: number) {
    const half = size >> 1;
    const masksBySize = Array.from({ length: half + 1 }, (): number[] => []);
    for (const mask of scattered([...Array(2 ** half).keys()])) masksBySize[columnsIn(mask).length]?.push(mask);
    for (let queens = 0; 2 * queens <= half; queens++) {
      const [lefts, rights] = [masksBySize[queens] ?? [], masksBySize[half - queens] ?? []];
      const units = lefts.length * rights.length;
      // Where the arms are of one size, half of the units are the mirror images of others, and cost nothing.
      const busyUnits = 2 * queens === half ? units / 2 : units;
      const work = busyUnits * Math.exp((-WORK_FALLOFF * (queens - half / 2) ** 2) / half);
      this.#groups.push({ start: this.count, units, lefts, rights, work });
      this.count += units;
    }
  }

  armsOf(unit: number): Arms {
    const { start, lefts, rights } = this.#groups.findLast((group) => group.start <= unit) as Group;
    const firstRight = TILE_WIDTH * Math.floor((unit - start) / (TILE_WIDTH * lefts.length));
    const width = Math.min(TILE_WIDTH, rights.length - firstRight);
    const inTile = unit - start - firstRight * lefts.length;
    return {
      left: lefts[Math.floor(inTile / width)] as number,
      right: rights[firstRight + (inTile % width)] as number,
    };
  }

  workBefore(unit: number): number {
    const share = ({ start, units }: Group): number => Math.min(1, Math.max(0, (unit - start) / units));
    return this.#groups.reduce((sum, group) => sum + group.work * share(group), 0);
  }
}

export function joinKind(name: string, sizes: { min: number; max: number }, layout?: JoinLayout): CountKind<SizedSpec> {
  return countKind(
    withDistinct<SizedSpec>({
      name,
      scale: 1n,
      schema: (v) =>
        v.object({
          size: v.pipe(v.number(), v.integer(), v.minValue(sizes.min), v.maxValue(sizes.max)),
          distinct: v.boolean(),
        }),
      plan({ size }) {
        const units = new JoinUnits(size);
        // Every weight is even.
        return { units: units.count, workBefore: (unit) => units.workBefore(unit), divisorOf: () => 2n };
      },
      runnerBytes: ({ size }) => joinBytes(size),
      isLong: ({ size }) => size >= FIRST_LONG_SIZE,
      openUnits({ size }) {
        const units = new JoinUnits(size);
        const kernel = new JoinKernel(size, layout);
        return (unit) => kernel.count(units.armsOf(unit));
      },
    }),
  );
}

export const joinCount: CountKind<SizedSpec> = joinKind("queens-join/1", JOIN_SIZES);
