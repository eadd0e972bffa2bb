// Finds a tiling, or else the reason why there is none.
import { explainCover, findCover } from "bitprune/cover";
import { counted } from "../page/words.js";
import { PIECE_AREA, PIECES, regionsOf, tilingProblem } from "./pentominoes.js";

/** @import { Placement, Shape } from "./pentominoes.js" */
/** @typedef {{ text: string, cells: number[], pieces: string[] }} Obstacle A reason, and what it is about. */

const MAX_AREA = Object.keys(PIECES).length * PIECE_AREA;
/** After this, the library gives the smallest reason that it has found so far. */
const EXPLAIN_MS = 4000;
/** @type {Obstacle} For a reason that takes in most of the shape, where marks would point at nothing. */
const WHOLE_SHAPE = {
  text: "The search proved that every way to lay the pieces fails, and found no small part to blame.",
  cells: [],
  pieces: [],
};

/** @type {(area: number) => string} */
const areaAdvice = (area) => `Add ${PIECE_AREA - (area % PIECE_AREA)} or remove ${area % PIECE_AREA}.`;

/**
 * A search knows no arithmetic, so it would try every near miss before it gave up on a shape of the wrong area.
 * @type {(shape: Shape, mayRepeat: boolean) => Obstacle | undefined}
 */
export function areaObstacle(shape, mayRepeat) {
  if (!mayRepeat && shape.size > MAX_AREA) {
    const advice = `Remove ${shape.size - MAX_AREA}, or let pieces repeat.`;
    const text = `The shape has ${shape.size} squares, and the twelve pieces cover ${MAX_AREA}. ${advice}`;
    return { text, cells: [], pieces: [] };
  }
  const regions = regionsOf(shape);
  const odd = regions.find(({ length }) => length % PIECE_AREA > 0);
  if (!odd) return undefined;
  const [subject, cells] = regions.length > 1 ? ["The marked part", odd] : ["The shape", []];
  const text = `${subject} has ${counted(odd.length, "square")}, and each piece covers ${PIECE_AREA}.`;
  return { text: `${text} ${areaAdvice(odd.length)}`, cells, pieces: [] };
}

/** @type {(shape: Shape, mayRepeat: boolean, seed: number, signal: AbortSignal) => Promise<Placement[] | undefined>} */
export async function findTiling(shape, mayRepeat, seed, signal) {
  const { placements, problem } = tilingProblem(shape, mayRepeat);
  const cover = await findCover(problem, { seed, signal });
  return cover && placements.filter((_, option) => cover.includes(option));
}

/** @type {(cells: number[], pieces: string[], area: number) => string} */
function reasonText(cells, pieces, area) {
  const names = new Intl.ListFormat("en-GB", { type: cells.length > 0 ? "disjunction" : "conjunction" }).format(pieces);
  if (cells.length === 0) return `The shape needs all twelve pieces, and ${names} fits nowhere in it.`;
  if (cells.length === 1 && pieces.length === 0) return "No piece can cover the marked square.";
  const squares = cells.length === 1 ? "marked square" : `${cells.length} marked squares`;
  const claim = `No choice of pieces covers the ${squares} exactly once`;
  if (pieces.length === 0) return `${claim}, whatever happens elsewhere.`;
  if (area === MAX_AREA) return `${claim} and uses ${pieces.length > 1 ? "each of " : ""}${pieces.join(", ")} once.`;
  return `${claim} without a second ${names} piece.`;
}

/**
 * For a shape that has no tiling.
 * @type {(shape: Shape, mayRepeat: boolean, signal: AbortSignal) => Promise<Obstacle>}
 */
export async function explainObstacle(shape, mayRepeat, signal) {
  const { problem } = tilingProblem(shape, mayRepeat);
  const timeLimit = AbortSignal.timeout(EXPLAIN_MS);
  try {
    const { items } = await explainCover(problem, { signal: AbortSignal.any([signal, timeLimit]) });
    const pieces = items.filter((item) => item in PIECES);
    const cells = items.filter((item) => !(item in PIECES)).map(Number);
    const isLocal = cells.length <= Math.max(2 * PIECE_AREA, 0.75 * shape.size);
    return isLocal ? { text: reasonText(cells, pieces, shape.size), cells, pieces } : WHOLE_SHAPE;
  } catch (error) {
    if (timeLimit.aborted) return WHOLE_SHAPE;
    throw error;
  }
}
