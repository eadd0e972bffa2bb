// Connect Four with no bitboards, bounds or move ordering, to check the real solver against.

const LINES = [];
for (let column = 0; column < 7; column++) {
  for (let row = 0; row < 6; row++) {
    for (const [across, up] of [
      [0, 1],
      [1, 0],
      [1, 1],
      [1, -1],
    ]) {
      const cells = [0, 1, 2, 3].map((step) => [column + step * across, row + step * up]);
      if (cells.every(([x, y]) => x < 7 && y >= 0 && y < 6)) LINES.push(cells.map(([x, y]) => 6 * x + y));
    }
  }
}
/** For each cell, the other three of each line through it. */
const PARTNERS = Array.from({ length: 42 }, (_, cell) =>
  LINES.filter((line) => line.includes(cell)).map((line) => line.filter((other) => other !== cell)),
);
const COLUMNS = [0, 1, 2, 3, 4, 5, 6];

export class PlainGame {
  cells = new Int8Array(42);
  heights = new Int8Array(7);
  played = [];

  constructor(moves = "") {
    for (const symbol of moves) this.play(symbol - 1);
  }

  get moves() {
    return this.played.map((column) => column + 1).join("");
  }

  get mover() {
    return 1 + (this.played.length % 2);
  }

  open() {
    return COLUMNS.filter((column) => this.heights[column] < 6);
  }

  wins(column) {
    const { cells, mover } = this;
    for (const line of PARTNERS[6 * column + this.heights[column]]) {
      if (cells[line[0]] === mover && cells[line[1]] === mover && cells[line[2]] === mover) return true;
    }
    return false;
  }

  canWin() {
    return COLUMNS.some((column) => this.heights[column] < 6 && this.wins(column));
  }

  play(column) {
    this.cells[6 * column + this.heights[column]++] = this.mover;
    this.played.push(column);
  }

  undo() {
    const column = this.played.pop();
    this.cells[6 * column + --this.heights[column]] = 0;
  }

  /** What `look` finds after a move. */
  after(column, look) {
    this.play(column);
    const found = look();
    this.undo();
    return found;
  }

  winScore() {
    return 22 - (Math.floor(this.played.length / 2) + 1);
  }

  /** Alpha-beta. The score is exact if it lies between the two. */
  score(alpha = -99, beta = 99) {
    if (this.played.length === 42) return 0;
    if (this.canWin()) return this.winScore();
    let best = -99;
    for (const column of this.open()) {
      best = Math.max(best, 0 - this.after(column, () => this.score(-beta, -Math.max(alpha, best))));
      if (best >= beta) break;
    }
    return best;
  }

  moveScores() {
    return COLUMNS.map((column) => {
      if (this.heights[column] === 6) return null;
      return this.wins(column) ? this.winScore() : 0 - this.after(column, () => this.score());
    });
  }
}

/** A random game that nobody has won. Careful players allow no win at once while they can help it. */
export function randomGame(random, stones, areCareful = true) {
  let game = new PlainGame();
  while (game.played.length < stones) {
    const columns = random.shuffled(game.open()).filter((column) => !game.wins(column));
    const careful = areCareful ? columns.find((column) => !game.after(column, () => game.canWin())) : undefined;
    if (columns.length > 0) game.play(careful ?? columns[0]);
    else game = new PlainGame();
  }
  return game;
}
