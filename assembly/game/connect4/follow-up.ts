// Bounds a score without searching, by checking one simple strategy for the enemy: answer each move
// by playing on top of it. This is Victor Allis's claimeven rule, as Christophe Steininger's solver c4
// extends it.
//
// A cell under an enemy threat is a brink: whoever fills it for the mover loses. So a column is frozen
// from its lowest brink upward. The other empty cells pair off from the top down, the lower of each
// pair going to the mover and the upper to the enemy. That may leave a column's playable cell over.
// If the unfrozen cells are even in number then so are those, and the enemy answers one with another.
//
//     row 6 │ e  ·  ·      m, e  the mover's and the enemy's cell of a pair
//     row 5 │ m  ·  ·      ?     left over; counted as the mover's, to be safe
//     row 4 │ e  T  ·      T     an enemy threat
//     row 3 │ m  b  T      b     its brink; the mover's, since a four there would end the game first
//     row 2 │ ?  e  b      ·     never reached
//     row 1 │ #  m  ?      #     filled
//
// If the mover can make no four with its share before the enemy has one, it can't win. And if anything
// is frozen, it must in the end step on a brink.
import { ACROSS, BOARD, Board, EVEN_ROWS, FALLING, ODD_ROWS, RISING, Score, UNSETTLED, UP } from "./board";
import { Position } from "./position";

export class FollowUp {
  /** The most that the mover can score, or UNSETTLED if the strategy proves nothing. No enemy threat may be playable. */
  @inline static bound(position: Position): Score {
    // 1. Freeze. An even-row threat freezes an even number of cells, and an odd-row one an odd number,
    //    so one of the latter may have to be ignored for the rest to come out even.
    const threats = position.enemyThreats;
    const evenBrinks = (threats & EVEN_ROWS) >> UP;
    let oddThreats = threats & ODD_ROWS & ~Board.above(evenBrinks);
    if (position.stones & 1 && oddThreats == 0) return UNSETTLED;
    let replyRows = EVEN_ROWS;
    if (oddThreats != 0) {
      oddThreats &= ~Board.above(oddThreats);
      oddThreats &= oddThreats - ((popcnt(oddThreats) ^ position.stones) & 1);
      replyRows ^= Board.columnsOf(oddThreats);
    }
    const brinks = evenBrinks | (oddThreats >> UP);
    const neverReached = Board.above(brinks) & BOARD;

    // 2. Share out the empty cells.
    const filled = position.filled;
    const open = BOARD & ~(filled | neverReached);
    const replies = open & replyRows & ~Board.playable(filled);
    const moverCells = position.mover | (open ^ replies);
    const enemyCells = (filled ^ position.mover) | replies;

    // 3. A four of the mover's comes too late if the enemy has one under it, in the same columns.
    //    Rows go first, since they often make the other directions needless.
    const across = Board.fours(enemyCells, ACROSS);
    if (Board.fours(moverCells, ACROSS) & ~Board.above(across)) return UNSETTLED;
    const rising = Board.fours(enemyCells, RISING);
    const falling = Board.fours(enemyCells, FALLING);
    const moverFours =
      Board.fours(moverCells, UP) |
      (Board.fours(moverCells, RISING) & ~Board.above(rising)) |
      (Board.fours(moverCells, FALLING) & ~Board.above(falling));
    if (moverFours != 0) return UNSETTLED;

    // 4. The enemy wins once only frozen cells are left, or by the last stone if its share holds a four.
    const frozenCount = i32(popcnt(neverReached | brinks));
    return -max(frozenCount >> 1, i32((across | rising | falling) != 0));
  }
}
