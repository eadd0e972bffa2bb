// The split `queens-backtrack/1`. Checkpoints store its units: docs/checkpoint-format.md defines them, and nothing
// here, in prefixes.ts, scatter.ts or problem/symmetry.ts may change what they are.
import { type CountKind, countKind, type UnitCounter } from "../../run/count.js";
import { BacktrackKernel } from "../engines/backtrack.js";
import { allColumns, type Board, MAX_SIZE } from "../problem/board.js";
import { type Case, casesOf, WEIGHT_SCALE } from "../problem/symmetry.js";
import { commonDivisor, type SizedSpec, withDistinct } from "./distinct.js";
import { type PrefixNode, prefixAt, prefixNodesOf, withPrefix } from "./prefixes.js";
import { scattered } from "./scatter.js";

export interface BacktrackSpec extends SizedSpec {
  readonly board: Board;
}

interface Unit extends Case {
  readonly node: PrefixNode;
}

const ENOUGH_UNITS = 8192;

const unitsBySpec = new WeakMap<BacktrackSpec, Unit[]>();

function unitsOf(spec: BacktrackSpec): Unit[] {
  const known = unitsBySpec.get(spec);
  if (known) return known;
  const cases = casesOf(spec.board);
  const inOrder = cases.flatMap(({ board, weight }) =>
    prefixNodesOf(board, ENOUGH_UNITS / cases.length).map((node) => ({ board, weight, node })),
  );
  const units = scattered(inOrder);
  unitsBySpec.set(spec, units);
  return units;
}

/** Undefined for a unit that `distinct` has added. */
export function boardOfUnit(spec: BacktrackSpec, number: number): Board | undefined {
  const unit = unitsOf(spec)[number];
  return unit && withPrefix(unit.board, prefixAt(unit.node));
}

export function backtrackUnits(spec: BacktrackSpec, kernel: BacktrackKernel): UnitCounter {
  const units = unitsOf(spec);
  return function* (unit) {
    const { board, node, weight } = units[unit] as Unit;
    return BigInt(weight) * (yield* kernel.count(withPrefix(board, prefixAt(node))));
  };
}

export const backtrackCount: CountKind<BacktrackSpec> = countKind(
  withDistinct<BacktrackSpec>({
    name: "queens-backtrack/1",
    scale: BigInt(WEIGHT_SCALE),
    schema: (v) =>
      v.pipe(
        v.object({
          size: v.pipe(v.number(), v.maxValue(MAX_SIZE)),
          distinct: v.boolean(),
          board: v.array(v.pipe(v.number(), v.integer(), v.minValue(0))),
        }),
        v.check(
          ({ size, board }) => board.length === size && board.every((row) => row <= allColumns(size)),
          "a board of its own size",
        ),
      ),
    plan(spec) {
      const weights = casesOf(spec.board).map(({ weight }) => BigInt(weight));
      const divisor = weights.reduce(commonDivisor, 0n) || 1n;
      return { units: unitsOf(spec).length, divisorOf: () => divisor };
    },
    openUnits: (spec) => backtrackUnits(spec, new BacktrackKernel()),
  }),
);
