// Kalah: a game with extra turns, real scores and an estimate, which changes its state in place and has an `undo`.
// Run it with `node examples/kalah.js` to watch it play itself.
//
//             12  11  10   9   8   7          North is MIN
//        13                           6       6 and 13 are the stores
//              0   1   2   3   4   5          South is MAX
//
// A move sows the seeds of one of your pits anticlockwise, skipping the other store. If the last seed lands in your
// store, you move again. If it lands in an empty pit of yours that faces seeds, you capture it and them.
// When either side is empty, each player keeps what is on their side.
import { fileURLToPath } from "node:url";
import { checkGame, searchGame } from "bitprune";

/** @typedef {{ seeds: number[], isSouth: boolean }} Position */
/** @typedef {Position & { history: Position[] }} State */

const PITS = 6;
const SOUTH_STORE = PITS;
const NORTH_STORE = 2 * PITS + 1;

/** @type {(seedsPerPit?: number) => State} */
export function newGame(seedsPerPit = 4) {
  const side = [...Array(PITS).fill(seedsPerPit), 0];
  return { seeds: [...side, ...side], isSouth: true, history: [] };
}

/** @type {(seeds: number[], store: number) => number} */
function seedsBeside(seeds, store) {
  let sum = 0;
  for (let pit = store - PITS; pit < store; pit++) sum += seeds[pit];
  return sum;
}

/** @type {(position: Position, from: number) => Position} */
export function sow({ seeds: before, isSouth }, from) {
  const seeds = before.slice();
  const ownStore = isSouth ? SOUTH_STORE : NORTH_STORE;
  const otherStore = isSouth ? NORTH_STORE : SOUTH_STORE;
  let pit = from;
  seeds[from] = 0;
  for (let inHand = before[from]; inHand > 0; ) {
    pit = (pit + 1) % seeds.length;
    if (pit === otherStore) continue;
    seeds[pit]++;
    inHand--;
  }
  const facing = 2 * PITS - pit;
  if (pit >= ownStore - PITS && pit < ownStore && seeds[pit] === 1 && seeds[facing] > 0) {
    seeds[ownStore] += seeds[facing] + 1;
    seeds[pit] = seeds[facing] = 0;
  }
  return { seeds, isSouth: pit === ownStore ? isSouth : !isSouth };
}

/** @type {import("bitprune").Game<State, number>} */
export const kalah = {
  player: ({ isSouth }) => (isSouth ? "max" : "min"),
  moves({ seeds, isSouth }) {
    const store = isSouth ? SOUTH_STORE : NORTH_STORE;
    const pits = [];
    // Pits near the store are more often best, and the search is quicker if good moves come first.
    for (let pit = store - 1; pit >= store - PITS; pit--) if (seeds[pit] > 0) pits.push(pit);
    return pits;
  },
  play(state, pit) {
    state.history.push({ seeds: state.seeds, isSouth: state.isSouth });
    Object.assign(state, sow(state, pit));
  },
  undo(state) {
    Object.assign(state, state.history.pop());
  },
  outcome({ seeds }) {
    const south = seedsBeside(seeds, SOUTH_STORE);
    const north = seedsBeside(seeds, NORTH_STORE);
    return south > 0 && north > 0 ? undefined : south + seeds[SOUTH_STORE] - north - seeds[NORTH_STORE];
  },
  evaluate: ({ seeds }) => seeds[SOUTH_STORE] - seeds[NORTH_STORE],
  key: ({ seeds, isSouth }) => String.fromCharCode(Number(isSouth), ...seeds),
};

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const state = newGame();
  const check = checkGame(kalah, state, { games: 20 });
  if (!check.ok) throw new Error(check.mistake.message);
  while (kalah.outcome(state) === undefined) {
    const { move, value, depth, exact } = searchGame(kalah, state, { timeMs: 20 });
    const verdict = `${exact ? "exactly" : "about"} ${value} for South, looking ${depth} ahead`;
    console.log(`${state.isSouth ? "South" : "North"} sows pit ${move}: ${verdict}`);
    kalah.play(state, move);
  }
  console.log(`The game ends at ${kalah.outcome(state)} for South`);
}
