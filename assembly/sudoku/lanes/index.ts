// Solves 9×9 Sudokus eight at a time, one in each lane of a 128-bit vector.
//
//     text ─ scan ─▶ batch ─ convert ─▶ state ─ sweep, guess ─▶ solved state ─ convert ─▶ text
//
// Read state.ts first, then sweep.ts and search.ts. Counts of solutions and guesses are exact up to 2^53.
export { clear, closeBatch, counts, GAP, reserve, slots, textInSlot, texts } from "./batch";
export { lineStarts, reserveText, scanLines } from "./scan";
export { advance, begin, finishedEntries, totalGuesses } from "./search";
