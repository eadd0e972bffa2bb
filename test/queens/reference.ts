// Slow, obvious twins of the engines. They share nothing with them.

/** OEIS A000170, from N = 0. */
export const TOTALS = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104];
/** OEIS A002562, and 1 for the empty board. */
export const DISTINCT = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955];

export function plainSolutions(size, { place = [], block = [] } = {}) {
  const found = [];
  const extend = (columns) => {
    const row = columns.length;
    if (row === size) return found.push(columns);
    for (let column = 0; column < size; column++) {
      if (columns.some((other, above) => other === column || Math.abs(other - column) === row - above)) continue;
      if (block.some(([r, c]) => r === row && c === column)) continue;
      if (place.some(([r, c]) => r === row && c !== column)) continue;
      extend([...columns, column]);
    }
  };
  extend([]);
  return found;
}

const range = (length) => Array.from({ length }, (_, index) => index);
const sizeOf = (mask) => mask.toString(2).replaceAll("0", "").length;
const precedes = (a, b) => (sizeOf(a) === sizeOf(b) ? a < b : sizeOf(a) < sizeOf(b));

/** What one solution adds to which unit of `queens-join/1`, as docs/checkpoint-format.md defines it. */
export function joinShare(solution) {
  const size = solution.length;
  const half = size >> 1;
  const all = 2 ** half - 1;
  const near = (line) => half - 1 - line;
  const far = (line) => size - half + line;
  const maskOf = (holds) => range(half).reduce((mask, line) => mask | (holds(line) ? 1 << line : 0), 0);
  const left = maskOf((line) => solution.indexOf(near(line)) < size - half);
  const right = maskOf((line) => solution.indexOf(far(line)) < size - half);
  const worth = (weight) => ({ left, right, weight });

  if (size % 2 === 1 && solution[half] !== half) {
    const above = half - solution.indexOf(half);
    if (above < 0 || above > Math.abs(solution[half] - half) || precedes(right, left)) return worth(0);
    return worth(left === right ? 4 : 8);
  }

  const top = maskOf((line) => solution[near(line)] < half);
  const bottom = maskOf((line) => solution[far(line)] < half);
  const moment = (mask) => range(half).reduce((sum, line) => sum + (mask & (1 << line) ? 2 * line - half + 1 : 0), 0);
  const rank = (mask) => -(Math.abs(moment(mask)) * 2 ** half + Math.min(mask, all ^ mask));
  if (precedes(all ^ left, left) || [right, top, bottom].some((arm) => rank(arm) > rank(left))) return worth(0);
  const ties = [top, bottom].filter((arm) => rank(arm) === rank(left)).length;
  if (rank(right) === rank(left)) return worth(ties === 0 ? 4 : 2);
  if (ties === 0) return worth(8);
  if (ties === 2 || sizeOf(left) < 2) return worth(4);

  const isFirstOfPair = (rowOf) => {
    const queens = range(half).flatMap((row) =>
      solution[rowOf(row)] < half ? [[row, near(solution[rowOf(row)])]] : [],
    );
    const written = (squares) => String.fromCharCode(...squares.toSorted((a, b) => a[1] - b[1]).map(([row]) => row));
    return written(queens) < written(queens.map(([row, column]) => [column, row]));
  };
  if (top === left) return worth(isFirstOfPair(near) ? 8 : 0);
  if (bottom === (all ^ left)) return worth(isFirstOfPair(far) ? 8 : 0);
  return worth(top === (all ^ left) ? 8 : 0);
}

/** The arms of every unit, in order. */
export function plainJoinUnits(size) {
  const half = size >> 1;
  const key = (mask) => Number((BigInt(mask) * 2654435761n) % 2n ** 32n);
  const masks = (queens) =>
    range(2 ** half)
      .filter((mask) => sizeOf(mask) === queens)
      .sort((a, b) => key(a) - key(b));
  const units = [];
  for (let queens = 0; 2 * queens <= half; queens++) {
    for (const rights = masks(half - queens); rights.length > 0; ) {
      const tile = rights.splice(0, 32);
      for (const left of masks(queens)) for (const right of tile) units.push({ left, right });
    }
  }
  return units;
}
