// The rules, for checking and drawing positions. The search has its own, faster board.
import { quote } from "../../errors.js";

export const COLUMNS: readonly number[] = [1, 2, 3, 4, 5, 6, 7];
export const ROWS = 6;
const CELLS = COLUMNS.length * ROWS;

/** Steps of a column and a row. */
const DIRECTIONS: readonly { readonly across: number; readonly up: number }[] = [
  { across: 0, up: 1 },
  { across: 1, up: 0 },
  { across: 1, up: 1 },
  { across: 1, up: -1 },
];

/** 0 moves first. */
export type Player = 0 | 1;

export interface Illegal {
  /** Names the move and the cause. */
  readonly reason: string;
}

/** The score of the player who wins with the game's `stone`th stone. */
export function winWith(stone: number): number {
  return (CELLS + 2 - stone) >> 1;
}

/** The same score for the other side. A draw stays 0, where a minus sign would give −0. */
export function opposite(score: number): number {
  return 0 - score;
}

/** A legal position. Columns and rows count from 1, and row 1 is the lowest. */
export class Board {
  readonly #stacks: Player[][] = COLUMNS.map(() => []);
  #moves = "";
  #isWon = false;

  static after(moves: string): Board | Illegal {
    const board = new Board();
    for (const symbol of moves) {
      const fault = board.#faultOf(symbol);
      if (fault) return { reason: `move ${board.moves.length + 1}: ${fault}` };
      board.play(Number(symbol));
    }
    return board;
  }

  get moves(): string {
    return this.#moves;
  }

  get mover(): Player {
    return this.#moves.length % 2 === 0 ? 0 : 1;
  }

  /** If the game is over, its score for the side that would move next. */
  get finalScore(): number | undefined {
    if (this.#isWon) return -winWith(this.#moves.length);
    return this.#moves.length === CELLS ? 0 : undefined;
  }

  get isSymmetric(): boolean {
    return this.#stacks.every((stack, index) => stack.join() === this.#stacks.at(-1 - index)?.join());
  }

  stoneAt(column: number, row: number): Player | undefined {
    return this.#stacks[column - 1]?.[row - 1];
  }

  heightOf(column: number): number {
    return this.#stacks[column - 1]?.length ?? 0;
  }

  hasRoom(column: number): boolean {
    return this.heightOf(column) < ROWS;
  }

  /** Whether the mover's stone in this column would complete a four. */
  wins(column: number): boolean {
    const row = this.heightOf(column) + 1;
    return DIRECTIONS.some(
      ({ across, up }) => this.#runFrom(column, row, across, up) + this.#runFrom(column, row, -across, -up) >= 3,
    );
  }

  /** The move must be legal. */
  play(column: number): void {
    this.#isWon = this.wins(column);
    this.#stacks[column - 1]?.push(this.mover);
    this.#moves += column;
  }

  /** How many of the mover's stones follow a cell in one direction. */
  #runFrom(column: number, row: number, across: number, up: number): number {
    const { mover } = this;
    let steps = 1;
    while (this.stoneAt(column + steps * across, row + steps * up) === mover) steps++;
    return steps - 1;
  }

  #faultOf(symbol: string): string | undefined {
    if (symbol < "1" || symbol > "7") return `there is no such column as ${quote(symbol)}; columns are 1 to 7`;
    if (this.#isWon) return `the game was already won at move ${this.#moves.length}`;
    return this.hasRoom(Number(symbol)) ? undefined : `column ${symbol} is full`;
  }
}

/** The name of the empty board, which has no moves to write. */
export const START = "start";

/** Reads moves such as `4453`, or `start`. */
export function parsePosition(text: string): Board | Illegal {
  return Board.after(text.toLowerCase() === START ? "" : text);
}
