// Sudoku: generate or paste a puzzle, play it, and take hints.
import { solveSudokus } from "bitprune/sudoku";
import { showCode } from "../page/code.js";
import { button, byId, element, enable, onSubmit, say } from "../page/dom.js";
import { Grid } from "../page/grid.js";
import { Task } from "../page/task.js";
import { capitalised, counted } from "../page/words.js";
import { inBackground } from "./background.js";
import { drawSheet } from "./board.js";

import { acceptFiles, hardestStep } from "./file.js";
import {
  BLANK,
  cellNamed,
  DIGITS,
  newSheet,
  withAllCandidates,
  withEntry,
  withNoteToggled,
  withStep,
} from "./sheet.js";

/** @import { SudokuExplanation, SudokuHint, SudokuLevel, SudokuRating } from "bitprune/sudoku" */
/** @import { Lights } from "./board.js" */
/** @import { Sheet } from "./sheet.js" */
/** @typedef {{ rating: SudokuRating, explanation: SudokuExplanation, showCalls: () => void }} Verdict */

const board = byId("sudoku-board", HTMLElement);
const status = byId("sudoku-status", HTMLElement);
const textInput = byId("sudoku-text", HTMLTextAreaElement);
const textStatus = byId("sudoku-text-status", HTMLElement);
const loading = new Task(status);
const hinting = new Task(status);

let sheet = newSheet(BLANK.repeat(81));
/** @type {Verdict | undefined} */
let verdict;
/** @type {{ sheet: Sheet, verdict: Verdict }[]} It spans puzzles, so a stray click on a level loses nothing. */
const history = [];
/** @type {SudokuHint | undefined} */
let hint;

const grid = new Grid(board, "Sudoku board", { key: (_cell, event) => takeKey(event), move: drawBoard });
const hintButton = button("sudoku-hint", takeHint);
const notesButton = button("sudoku-notes", toggleNotes);
const undoButton = button("sudoku-undo", undo);
const solveButton = button("sudoku-solve", () => change({ ...sheet, entries: solution() ?? sheet.entries }));
const padKeys = [...DIGITS, BLANK].map((value) => {
  const onclick = () => write(value, isPencilling());
  const ariaLabel = value === BLANK ? "Erase" : null;
  return element("button", { type: "button", value, ariaLabel, onclick, tabIndex: -1 }, value === BLANK ? "⌫" : value);
});

const isPencilling = () => notesButton.ariaPressed === "true";
const solution = () => (verdict?.rating.status === "unique" ? verdict.explanation.solution : undefined);
const isUnsolved = () => ![undefined, sheet.entries].includes(solution());

/** @type {(explanation: SudokuExplanation) => { headline: string, detail: string, lights: Lights }} */
function flawOf({ status, reason, varying, fixes = [], clashes, deadCells, suspects = [] }) {
  if (status === "multiple") {
    const [fix] = fixes;
    const cure = fix ? ` One more clue would settle it, such as ${fix.clue} in ${fix.cell}.` : "";
    return {
      headline: "Several solutions",
      detail: `They differ in the lit cells.${cure}`,
      lights: { cells: varying },
    };
  }
  const wrong = clashes?.flat() ?? deadCells ?? suspects;
  const suspicion =
    suspects.length > 0 ? "Without any one of the marked clues, it has one." : "More than one clue is wrong.";
  const detail = reason ?? (deadCells ? "No digit fits a marked cell." : suspicion);
  return { headline: "No solution", detail, lights: { wrong } };
}

/** @returns {Lights | undefined} */
function lights() {
  if (hint?.status === "step") return hint;
  if (hint?.status === "mistake") return { wrong: [hint.cell] };
  return verdict && !solution() ? flawOf(verdict.explanation).lights : undefined;
}

/** @returns {void} */
function drawBoard() {
  // Only a step beyond the singles needs the candidates to be understood.
  const needsCandidates = hint?.status === "step" && !/single|last cell/.test(hint.technique);
  drawSheet(grid, needsCandidates ? withAllCandidates(sheet) : sheet, lights());
}

/** @type {(verdict: Verdict) => void} */
function drawStatus({ rating, explanation }) {
  if (hint?.status === "step") say(status, "plain", capitalised(hint.technique), hint.text);
  else if (hint) say(status, "bad", "A mistake", hint.text);
  else if (rating.status !== "unique") {
    const { headline, detail } = flawOf(explanation);
    say(status, "bad", headline, detail);
  } else if (!isUnsolved()) say(status, "good", "Solved", "Choose a level for another.");
  else if (!sheet.entries.includes(BLANK)) say(status, "bad", "Not quite", "Take a hint to find the mistake.");
  else {
    const clues = counted(sheet.clues.replaceAll(BLANK, "").length, "clue");
    say(status, "plain", `${capitalised(rating.level)} puzzle`, `${clues}. ${hardestStep(rating)}.`);
  }
}

/** @returns {void} */
function draw() {
  drawBoard();
  if (verdict) drawStatus(verdict);
  board.classList.toggle("solved", solution() === sheet.entries);
  hintButton.textContent = hint?.status === "step" ? "Apply" : hint ? "Erase it" : "Hint";
  enable(hintButton, isUnsolved());
  enable(solveButton, isUnsolved());
  enable(undoButton, history.length > 0);
  for (const key of padKeys)
    key.classList.toggle("spent", key.value !== BLANK && sheet.entries.split(key.value).length > 9);
}

/** @type {(state: { sheet: Sheet, verdict: Verdict | undefined }) => void} */
function restore(state) {
  hinting.stop();
  hint = undefined;
  if (state.verdict !== verdict) state.verdict?.showCalls();
  ({ sheet, verdict } = state);
  draw();
}

/** @type {(next: Sheet, nextVerdict?: Verdict) => void} */
function change(next, nextVerdict = verdict) {
  if (verdict) history.push({ sheet, verdict });
  restore({ sheet: next, verdict: nextVerdict });
}

/** @returns {void} */
function undo() {
  const state = history.pop();
  if (state) restore(state);
}

/** @type {(digit: string, isNote: boolean) => void} */
function write(digit, isNote) {
  const cell = grid.cursor;
  if (!solution() || sheet.clues[cell] !== BLANK) return;
  if (isNote && digit !== BLANK) {
    if (sheet.entries[cell] === BLANK) change(withNoteToggled(sheet, cell, digit));
  } else if (sheet.entries[cell] !== digit || sheet.notes[cell]) change(withEntry(sheet, cell, digit));
}

/** @returns {void} */
function toggleNotes() {
  notesButton.ariaPressed = String(!isPencilling());
}

/** Shows a hint, or carries out the one that is shown. @returns {void} */
function takeHint() {
  if (hint?.status === "step") change(withStep(sheet, hint));
  else if (hint?.status === "mistake") change(withEntry(sheet, cellNamed(hint.cell), BLANK));
  else if (isUnsolved()) {
    hinting.start(async (signal) => {
      status.dataset.tone = "busy";
      hint = await inBackground(signal, "hint", sheet.clues, sheet.entries, sheet.struck);
      const target = hint.status === "step" ? hint.place[0] : hint.status === "mistake" ? hint : undefined;
      if (target) grid.moveTo(cellNamed(target.cell));
      draw();
    });
  }
}

/** @type {(event: KeyboardEvent) => boolean} */
function takeKey({ key, code, shiftKey }) {
  // With Shift, most keyboards give a symbol for `key`. Those that give the digit need Shift to type it at all.
  const shifted = shiftKey ? /^Digit([1-9])$/.exec(code)?.[1] : undefined;
  const command = { h: takeHint, n: toggleNotes, u: undo }[key.toLowerCase()];
  if (DIGITS.includes(key)) write(key, isPencilling());
  else if (shifted) write(shifted, true);
  else if (["Backspace", "Delete", "0", BLANK].includes(key)) write(BLANK, false);
  else if (command) command();
  else return false;
  return true;
}

/** @type {(clues: string, signal: AbortSignal, names: string[], source: string) => Promise<void>} */
async function open(clues, signal, names, source) {
  const rating = await inBackground(signal, "rate", clues);
  const explanation = await inBackground(signal, "explain", clues);
  textStatus.replaceChildren();
  const calls = [source, "rateSudoku(puzzle);", "hintSudoku(puzzle, { entries });"];
  const showCalls = () =>
    showCode(byId("sudoku-code", HTMLElement), "sudoku", [...names, "hintSudoku", "rateSudoku"], calls);
  change(newSheet(clues), { rating, explanation, showCalls });
  grid.moveTo(Math.max(0, clues.indexOf(BLANK)));
}

/** @type {(level: SudokuLevel) => void} */
function generate(level) {
  say(status, "busy", "Making a puzzle…");
  loading.start(async (signal) => {
    const { puzzle, seed } = await inBackground(signal, "generate", level);
    const source = `const { puzzle } = generateSudoku({\n  level: "${level}", symmetry: "rotate",\n  seed: ${seed},\n});`;
    await open(puzzle, signal, ["generateSudoku"], source);
    if (history.length > 0) reveal();
  });
}

/** @type {(marks: string) => string} Of 729 pencil marks, the cells that have just one. */
const settledCells = (marks) => marks.replace(/.{9}/g, (cell) => /^\.*(\d)\.*$/.exec(cell)?.[1] ?? BLANK);

/** Bad text stays in its box, and the game on the board. @type {(text: string) => void} */
function load(text) {
  say(status, "busy", "Rating the puzzle…");
  loading.start(async (signal) => {
    const rating = await inBackground(signal, "rate", text);
    if (rating.status === "invalid") {
      say(textStatus, "bad", "That can't be played", rating.reason);
      draw();
      return;
    }
    // The text may be in any of the library's forms, and this gives it back as digits and dots.
    for await (const { puzzle = "" } of solveSudokus([text], { withPuzzles: true, signal })) {
      const clues = puzzle.length === 81 ? puzzle : settledCells(puzzle);
      await open(clues, signal, [], `const puzzle = "${clues}";`);
      if (clues !== puzzle) say(textStatus, "plain", "Pencil marks", "Only the cells with one mark became clues.");
    }
    reveal();
  });
}

/** On a phone the board is a screen away from the controls that change it. @returns {void} */
function reveal() {
  grid.focus();
  board.scrollIntoView({ block: "nearest" });
}

grid.resize(9, 9);
byId("sudoku-pad", HTMLElement).append(...padKeys);
// A click on the pad leaves the focus on the board, where the keyboard goes on working.
byId("sudoku-pad", HTMLElement).addEventListener("mousedown", (event) => event.preventDefault());
for (const level of byId("sudoku-levels", HTMLElement).querySelectorAll("button")) {
  level.addEventListener("click", () => generate(/** @type {SudokuLevel} */ (level.value)));
}
onSubmit("sudoku-form", () => load(textInput.value));
acceptFiles(load);

/** @returns {void} */
export function show() {
  if (verdict) return;
  draw();
  generate("medium");
}

/** Nothing to stop: a file that is being solved has an end, and is worth finishing. @returns {void} */
export function hide() {}
