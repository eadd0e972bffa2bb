// What a unit is worth. docs/checkpoint-format.md defines it solution by solution; this computes the same by joins.
//
// A solution has four arms, each a mask counted from the centre outward: the left and the right columns
// whose queen is in the top half, and the top and the bottom rows whose queen is in the left half. The
// board's eight symmetries move any arm to the left, as it is or complemented. So only the solutions
// whose left arm has the highest rank need counting, each for eight, with some care where ranks tie.
import { bottoms, joinHalves, ProductList, tops } from "./halves";
import { Half, halfSize, MAX_HALF, size } from "./keys";
import { allLines, Middle, Quadrant, quadrant, Side, trimCache } from "./quadrants";

const ABOVE_ALL_RANKS = i32.MAX_VALUE;

/** The parts of a group of pieces, as boundaries. */
const enum Parts {
  First = 1,
  Both = 2,
}

/** An i32 for each mask. */
const RANKS: usize = memory.data(4 << MAX_HALF);

/** Orders masks by size, and then as numbers. */
function precedes(one: u32, other: u32): bool {
  return popcnt(one) !== popcnt(other) ? popcnt(one) < popcnt(other) : one < other;
}

/**
 * Masks rank by least |moment| about the middle of the quadrant, and then by least min(mask, complement).
 * So only a mask and its complement tie. Of eight orders tried, none was quicker.
 */
export function setUpRanks(): void {
  for (let mask: u32 = 0; mask <= allLines(); mask++) {
    let moment = 0;
    for (let lines = mask; lines !== 0; lines &= lines - 1) moment += 2 * ctz(lines) - (halfSize - 1);
    store<i32>(4 * mask, -((abs(moment) << MAX_HALF) | min(mask, mask ^ allLines())), RANKS);
  }
}

function rankOf(mask: u32): i32 {
  return load<i32>(4 * mask, RANKS);
}

/** The next greater mask of the same size, by Gosper's method. */
function nextOfSameSize(mask: u32): u32 {
  if (mask === 0) return u32.MAX_VALUE;
  const carried = mask + (mask & -mask);
  return carried | (((mask ^ carried) >> 2) >> ctz(mask));
}

/** Adds the half-boards whose left piece is on `rows`. */
function addRows(products: ProductList, left: Quadrant, right: Quadrant, rows: u32, parts: Parts): void {
  const others = rows ^ allLines();
  products.add(
    left.boundary(rows, 0),
    left.boundary(rows, parts),
    right.boundary(others, 0),
    right.boundary(others, Parts.Both),
  );
}

/** Adds the half-boards whose left piece has `queens` rows, which rank below `limit`. */
function addRanksBelow(products: ProductList, left: Quadrant, right: Quadrant, queens: i32, limit: i32): void {
  for (let rows: u32 = (1 << queens) - 1; rows <= allLines(); rows = nextOfSameSize(rows)) {
    if (rankOf(rows) < limit) addRows(products, left, right, rows, Parts.Both);
  }
}

/** The four quadrants of a unit whose board is even, or has a queen on the centre square. */
@unmanaged
class Quarters {
  leftArm: u32;
  topLeft: Quadrant;
  topRight: Quadrant;
  bottomLeft: Quadrant;
  bottomRight: Quadrant;

  addRanksBelow(limit: i32): void {
    addRanksBelow(tops, this.topLeft, this.topRight, popcnt(this.leftArm), limit);
    addRanksBelow(bottoms, this.bottomLeft, this.bottomRight, halfSize - popcnt(this.leftArm), limit);
  }

  /**
   * Adds the half-boards whose rows tie with the left arm. A solution with just one tie is found twice,
   * as itself and reflected; `Parts.First` picks one of the two. The reflection either transposes the
   * piece between the tied arms or, if its rows are the complement of its columns, moves the tie to the other half.
   */
  addTies(parts: Parts): void {
    const complement = this.leftArm ^ allLines();
    addRows(tops, this.topLeft, this.topRight, this.leftArm, parts);
    addRows(bottoms, this.bottomLeft, this.bottomRight, complement, parts);
    if (popcnt(complement) !== popcnt(this.leftArm)) return;
    addRows(tops, this.topLeft, this.topRight, complement, Parts.Both);
    if (parts === Parts.Both) addRows(bottoms, this.bottomLeft, this.bottomRight, this.leftArm, Parts.Both);
  }
}
const quarters = changetype<Quarters>(memory.data(offsetof<Quarters>()));

function countByRanks(left: u32, right: u32, middle: Middle): u64 {
  const rank = rankOf(left);
  if (precedes(left ^ allLines(), left) || rankOf(right) > rank) return 0;
  trimCache();
  quarters.leftArm = left;
  quarters.topLeft = quadrant(Half.Top, Side.Left, middle, left);
  quarters.topRight = quadrant(Half.Top, Side.Right, middle, right);
  quarters.bottomLeft = quadrant(Half.Bottom, Side.Left, middle, left ^ allLines());
  quarters.bottomRight = quadrant(Half.Bottom, Side.Right, middle, right ^ allLines());

  // A piece of fewer than two queens is its own transpose, so `addTies` can't pick. These units are few or small.
  if (rankOf(right) === rank || popcnt(left) < 2) {
    quarters.addRanksBelow(rank);
    const withoutTies = joinHalves();
    quarters.addRanksBelow(rank + 1);
    return (rankOf(right) === rank ? 2 : 4) * (withoutTies + joinHalves());
  }
  quarters.addTies(Parts.First);
  quarters.addRanksBelow(rank);
  const withPickedTies = joinHalves();
  quarters.addTies(Parts.First);
  const withTwoPickedTies = joinHalves();
  quarters.addTies(Parts.Both);
  const withTwoTies = joinHalves();
  return 8 * (withPickedTies - withTwoPickedTies) + 4 * withTwoTies;
}

/** On an odd board with an empty centre, the middle row's and column's queens break four symmetries, and ordering the arms breaks the mirror. */
function countByMiddleQueens(left: u32, right: u32): u64 {
  if (precedes(right, left)) return 0;
  trimCache();
  const queens = popcnt(left);
  const topLeft = quadrant(Half.Top, Side.Left, Middle.Nothing, left);
  const topRight = quadrant(Half.Top, Side.Right, Middle.Nothing, right);
  const bottomLeft = quadrant(Half.Bottom, Side.Left, Middle.Nothing, left ^ allLines());
  const bottomRight = quadrant(Half.Bottom, Side.Right, Middle.Nothing, right ^ allLines());
  addRanksBelow(tops, topLeft, quadrant(Half.Top, Side.Right, Middle.HoldsBoth, right), queens, ABOVE_ALL_RANKS);
  addRanksBelow(tops, quadrant(Half.Top, Side.Left, Middle.HoldsBoth, left), topRight, queens, ABOVE_ALL_RANKS);
  addRanksBelow(bottoms, bottomLeft, bottomRight, halfSize - queens, ABOVE_ALL_RANKS);
  return (left === right ? 4 : 8) * joinHalves();
}

export function countUnit(left: u32, right: u32): u64 {
  assert((left | right) <= allLines() && popcnt(left) + popcnt(right) === u32(halfSize));
  if (size % 2 === 0) return countByRanks(left, right, Middle.Nothing);
  return countByRanks(left, right, Middle.AvoidsCentre) + countByMiddleQueens(left, right);
}
