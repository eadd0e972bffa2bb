import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { randomLeaves, treeText } from "../generators/games.js";
import { bitprune, type Contender, type Contest, findPrinted, prints, type Venue } from "./contest.js";
import type { PeerSettings } from "./games-entrant.js";

const TREE_DEPTH = 24;
const ENTRANT = [process.execPath, fileURLToPath(new URL("games-entrant.js", import.meta.url))];

/** minimaxer's quickest settings on each game. Its Negamax assumes that players alternate, so is wrong on Kalah. */
const USERS_GAMES: readonly { name: string; depth: number; settings: PeerSettings }[] = [
  { name: "four-in-a-row", depth: 9, settings: { algorithm: "Negamax", method: 2, optimal: true, sortMethod: 2 } },
  { name: "kalah", depth: 11, settings: { algorithm: "Minimax", pruning: 1, genBased: true } },
];

function minimax(leaves: Int32Array, start: number, count: number, isMax: boolean): number {
  if (count === 1) return leaves[start] as number;
  const half = count / 2;
  const pick = isMax ? Math.max : Math.min;
  return pick(minimax(leaves, start, half, !isMax), minimax(leaves, start + half, half, !isMax));
}

function treeContest(venue: Venue, name: string, flags: readonly string[], answer: RegExp): Contest {
  return {
    name,
    prepare() {
      const file = join(venue.scratch, "tree.txt");
      const leaves = randomLeaves(TREE_DEPTH, 1);
      writeFileSync(file, "");
      for (const piece of treeText(leaves)) appendFileSync(file, piece);
      const check = prints(`${minimax(leaves, 0, leaves.length, true)}`, answer);
      return {
        ours: { name: "bitprune", argv: bitprune("game", "tree", file, "--threads", "1", ...flags), check },
        peers: [{ name: "wc -w", argv: ["wc", "-w", file], check: prints(`${leaves.length + 1}`, /(\d+)/) }],
      };
    },
  };
}

/** A check that every program gives the values that the first one gave. */
function agreement(): Contender["check"] {
  const values = /^values (.+)$/m;
  let first: string | undefined;
  return (output) => {
    first ??= findPrinted(output, values);
    return prints(first, values)(output);
  };
}

export function gameContests(venue: Venue): Contest[] {
  const usersGames = USERS_GAMES.flatMap(({ name, depth, settings }) =>
    ["keyless", "keyed"].map(
      (keys): Contest => ({
        name: `searchGame ${name}, depth ${depth}, ${keys}`,
        prepare() {
          const argv = [...ENTRANT, name, `${depth}`];
          const check = agreement();
          return {
            ours: { name: "bitprune", argv: [...argv, "bitprune", keys], check },
            peers: [venue.peer("minimaxer", (path) => ({ argv: [...argv, path, JSON.stringify(settings)], check }))],
          };
        },
      }),
    ),
  );
  return [
    treeContest(venue, `game tree, depth ${TREE_DEPTH}`, [], /^(-?\d+)$/m),
    treeContest(venue, `game tree, depth ${TREE_DEPTH}, --json`, ["--json"], /"value":(-?\d+)/),
    ...usersGames,
  ];
}
