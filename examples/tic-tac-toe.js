// Tic-tac-toe: the smallest kind of game. `play` returns a new state, and the search goes to the end.
// Run it with `node examples/tic-tac-toe.js` to watch it play itself.
import { fileURLToPath } from "node:url";
import { searchGame } from "bitprune";

/** @typedef {{ board: string, turn: "X" | "O" }} State The board is nine of "X", "O" and ".", row by row. */

const SQUARES = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const LINES = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 7, 8],
  [0, 3, 6],
  [1, 4, 7],
  [2, 5, 8],
  [0, 4, 8],
  [2, 4, 6],
];

/** @type {State} */
export const start = { board: ".........", turn: "X" };

/** @type {import("bitprune").Game<State, number>} */
export const ticTacToe = {
  player: ({ turn }) => (turn === "X" ? "max" : "min"),
  moves: ({ board }) => SQUARES.filter((square) => board[square] === "."),
  play: ({ board, turn }, square) => ({
    board: board.slice(0, square) + turn + board.slice(square + 1),
    turn: turn === "X" ? "O" : "X",
  }),
  outcome({ board }) {
    const line = LINES.find(([a, b, c]) => board[a] !== "." && board[a] === board[b] && board[a] === board[c]);
    if (line) return board[line[0]] === "X" ? 1 : -1;
    return board.includes(".") ? undefined : 0;
  },
  key: ({ board, turn }) => board + turn,
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  let state = start;
  while (ticTacToe.outcome(state) === undefined) {
    const { move, value, nodes } = searchGame(ticTacToe, state);
    console.log(`${state.turn} takes square ${move + 1}, worth ${value} for X (${nodes} positions)`);
    state = ticTacToe.play(state, move);
  }
  console.log(state.board.match(/.../g).join("\n"));
  console.log(["O wins", "A draw", "X wins"][ticTacToe.outcome(state) + 1]);
}
