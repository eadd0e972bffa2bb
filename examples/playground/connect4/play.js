// Connect Four: play against perfect play, with each column's score.
import { showCode } from "../page/code.js";
import { button, byId, chosenIn, classes, element, enable, messageOf, onSubmit, say } from "../page/dom.js";
import { Grid } from "../page/grid.js";
import { Task } from "../page/task.js";
import { capitalised, counted } from "../page/words.js";
import { COLUMNS, movesToWin, openColumns, ROWS, sideToMove, stonesIn, winningStones } from "./position.js";
import { bestColumn, checkMoves, columnScore, positionScore, randomPuzzle, scoreColumns } from "./scores.js";

/** Even a quick reply waits this long, so that the player sees one stone land before the next falls. */
const MIN_REPLY_MS = 350;
/** With so many stones played, all seven scores come in a moment. It is even, so Red is to move. */
const PUZZLE_STONES = 18;

const board = byId("connect4-board", HTMLElement);
const status = byId("connect4-status", HTMLElement);
const movesInput = byId("connect4-moves", HTMLInputElement);
const movesStatus = byId("connect4-moves-status", HTMLElement);
const sideChoice = byId("connect4-side", HTMLElement);
const showsScores = byId("connect4-scores", HTMLInputElement);
const thinking = new Task(status);

let moves = "";
/** @type {string | undefined} The position that "Find the win" set up. Its scores would give the answer away. */
let puzzle;

const grid = new Grid(board, "Connect Four board", {
  press: (cell) => drop(cell + 1),
  key(_cell, { key }) {
    if (key.toLowerCase() === "u") undo();
    else if (COLUMNS.includes(Number(key))) drop(Number(key));
    else return false;
    return true;
  },
});
grid.resize(1, COLUMNS.length);
const views = grid.cells.map((cell, index) => {
  const badge = element("div", { className: "score" });
  const holes = Array.from({ length: ROWS }, () => element("i"));
  for (const [row, hole] of holes.entries()) hole.style.setProperty("--fall", String(ROWS - row));
  cell.append(badge, element("div", { className: "holes" }, ...holes), element("small", {}, String(index + 1)));
  return { column: index + 1, cell, badge, holes };
});
const undoButton = button("connect4-undo", undo);
button("connect4-new", () => setMoves(""));
button("connect4-puzzle", () => {
  say(status, "busy", "Looking for a position…");
  const stones = PUZZLE_STONES + (chosenIn(sideChoice) === "yellow" ? 1 : 0);
  thinking.start(async (signal) => {
    puzzle = await randomPuzzle(stones, signal);
    setMoves(puzzle);
  });
});

/** @type {(position: string) => boolean} */
const isPlayersTurn = (position) => ["both", sideToMove(position)].includes(chosenIn(sideChoice) ?? "");

/** @type {() => string | undefined} The position before the player's last move. */
const beforeLastMove = () =>
  [1, 2]
    .filter((back) => back <= moves.length)
    .map((back) => moves.slice(0, -back))
    .find(isPlayersTurn);

/** @type {(score: number) => "win" | "draw" | "loss"} */
const outcomeOf = (score) => (score > 0 ? "win" : score < 0 ? "loss" : "draw");

/** @returns {void} */
function drawBoard() {
  const winning = winningStones(moves);
  const playable = isPlayersTurn(moves) ? openColumns(moves) : [];
  board.dataset.side = sideToMove(moves);
  for (const { column, cell, badge, holes } of views) {
    const stones = stonesIn(moves, column);
    for (const [row, hole] of holes.entries()) {
      hole.className = classes({
        [stones[row] ?? "empty"]: true,
        next: row === stones.length && playable.includes(column),
        last: row === stones.length - 1 && moves.endsWith(String(column)),
        winning: winning.some((stone) => stone.column === column && stone.row === row),
      });
    }
    const isScored = showsScores.checked && moves !== puzzle && playable.includes(column);
    const score = isScored ? columnScore(moves, column) : undefined;
    let scoreText = "";
    if (score === undefined) {
      badge.className = classes({ score: true, pending: isScored });
      badge.replaceChildren();
    } else {
      const outcome = outcomeOf(score);
      badge.className = classes({ score: true, [outcome]: true, best: score === positionScore(moves) });
      const signed = `${{ win: "+", draw: "", loss: "−" }[outcome]}${Math.abs(score)}`;
      badge.replaceChildren(element("b", {}, signed), element("span", {}, outcome));
      scoreText = `. Score ${score}, a ${outcome}`;
    }
    cell.ariaLabel = `Column ${column}: ${stones.join(", ") || "empty"}${scoreText}`;
    enable(cell, playable.includes(column));
  }
  enable(undoButton, beforeLastMove() !== undefined);
}

/** @returns {string} */
function forecast() {
  if (!showsScores.checked) return "Choose a column.";
  const score = positionScore(moves);
  if (score === undefined) return "Scores appear as they are proved, slowest in the opening. You need not wait.";
  if (score === 0) return "With perfect play, it is a draw.";
  const winner = capitalised(sideToMove(score > 0 ? moves : `${moves}.`));
  const outlook = `With perfect play, ${winner} wins in ${counted(movesToWin(moves, score), "move")}.`;
  return moves === puzzle ? `${outlook} Which column starts it?` : outlook;
}

/** @returns {void} */
function draw() {
  drawBoard();
  const [mover, lastMover] = [moves, moves.slice(1)].map((position) => capitalised(sideToMove(position)));
  if (winningStones(moves).length > 0) {
    const isLoss = isPlayersTurn(moves) && chosenIn(sideChoice) !== "both";
    say(
      status,
      isLoss ? "bad" : "good",
      `${lastMover} wins`,
      isLoss ? "Undo to find where it went wrong." : "Four in a row.",
    );
  } else if (openColumns(moves).length === 0) say(status, "plain", "A draw", "The board is full.");
  else if (isPlayersTurn(moves)) say(status, "plain", `Your move, ${mover}`, forecast());
  else say(status, "busy", `${mover} is thinking…`, "The first few moves take the longest.");
}

/** @returns {void} */
function think() {
  draw();
  thinking.start(async (signal) => {
    if (openColumns(moves).length === 0) return;
    if (isPlayersTurn(moves)) {
      if (showsScores.checked) await scoreColumns(moves, signal, draw);
      return;
    }
    const pause = new Promise((resolve) => setTimeout(resolve, MIN_REPLY_MS));
    const [column] = await Promise.all([bestColumn(moves, signal), pause]);
    if (!signal.aborted) setMoves(moves + column);
  });
}

/** @type {(position: string) => void} */
function setMoves(position) {
  // The opponent's reply must not wipe out a position that the player is typing.
  if (movesInput.value === moves || document.activeElement !== movesInput) {
    movesInput.value = position;
    movesStatus.replaceChildren();
  }
  moves = position;
  showCode(
    byId("connect4-code", HTMLElement),
    "game",
    ["solveConnect4"],
    [`await solveConnect4("${moves}", {`, "  allMoves: true,", "}); // { score, moveScores, bestMoves }"],
  );
  think();
}

/** @type {(column: number) => void} */
function drop(column) {
  grid.moveTo(column - 1);
  if (isPlayersTurn(moves) && openColumns(moves).includes(column)) setMoves(moves + column);
}

/** @returns {void} */
function undo() {
  const position = beforeLastMove();
  if (position !== undefined) setMoves(position);
}

onSubmit("connect4-form", async () => {
  const text = movesInput.value.trim();
  try {
    await checkMoves(text);
  } catch (error) {
    say(movesStatus, "bad", "Not a position", messageOf(error));
    return;
  }
  movesInput.value = moves;
  // The library also takes "start", for the empty board.
  setMoves(text.replace(/\D/g, ""));
});
sideChoice.addEventListener("change", think);
showsScores.addEventListener("change", think);
grid.moveTo(3);

/** @returns {void} */
export function show() {
  setMoves(moves);
}

/** @returns {void} */
export function hide() {
  thinking.stop();
}
