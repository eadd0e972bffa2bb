// The bitmask search, a row at a time. A board is three masks of the squares in the next row that are
// attacked: down a column, and down each diagonal. Bit c is column c, so N is at most 32.
//
// The host writes the squares that each row allows and calls `setUp`. Placed queens, blocked squares,
// symmetry cases and the first rows of a unit are all expressed in that one way.
export { ALLOWED, setUp } from "./board";
export { boardsExpanded, count } from "./count";
export { isListDone, listSome, PAGE, PAGE_BYTES, PATH, pathLength, resumeAt } from "./list";
export { countHalfTurns, countQuarterTurns } from "./turns";
