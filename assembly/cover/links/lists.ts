// The dancing links (Knuth, The Art of Computer Programming, 7.2.2.1): each item heads a ring of the
// nodes of its live options, and each option is a ring of its own nodes.
//
//     root ⇄ item a ⇄ item b ⇄ item c        the items that still need an option
//              ⇅        ⇅        ⇅
//             node ─────┼─────▶ node ─▶ …    option "a c"
//              ⇅       node ──▶ node ─▶ …    option "b c"
//
// Two things differ from the book. Hidden options go on a trail, so that a sweep may stop at the
// first item that it starves and still be undone. And an item that is down to its last choice
// joins a queue, so that a forced move needs no scan of the items.
import { allocate } from "../../shared/arena";
import { Tally } from "../exchange";
import { intAt, setInt } from "../ints";
import * as problem from "../problem";

@unmanaged
export class Node {
  up: Node;
  down: Node;
  item: Item;
  right: Node;
}

/** Begins like a node, so that it can stand in its own ring. */
@unmanaged
export class Item {
  up: Node;
  down: Node;
  /** The ways to branch on it: live options + 1 − need. At 0 it is starved. Plus SATISFIED once it needs nothing. */
  degree: i32;
  /** How many more options it must have, and may have. Both go on falling below 0. */
  need: i32;
  room: i32;
  previous: Item;
  next: Item;
}

const NODE_BYTES: usize = 16;
const ITEM_BYTES: usize = 32;
const SWEEP_WORK: i64 = 9;
const SATISFIED: i32 = 1 << 30;
/** On the trail, marks a node that left its own ring along with the rest of its option. */
const WHOLE_OPTION: usize = 1;

/** The tops of the two stacks. Saving and restoring these is most of backtracking. */
export class Tops {
  static trail: usize = 0;
  static queueHead: usize = 0;
  static queueTail: usize = 0;
}

let items: usize = 0;
let nodes: usize = 0;
let optionOfEntry: usize = 0;
/** The work of hiding an option and bringing it back. */
let hidingWork: i32 = 0;

export function itemAt(index: i32): Item {
  return changetype<Item>(items + usize(index) * ITEM_BYTES);
}

/** Heads the ring of needy items. It has no options. */
export function root(): Item {
  return itemAt(problem.itemCount);
}

export function headOf(item: Item): Node {
  return changetype<Node>(item);
}

export function nodeAt(entry: i32): Node {
  return changetype<Node>(nodes + usize(entry) * NODE_BYTES);
}

function entryOf(node: Node): i32 {
  return i32((changetype<usize>(node) - nodes) / NODE_BYTES);
}

export function optionOf(node: Node): i32 {
  return intAt(optionOfEntry, entryOf(node));
}

function colorOf(node: Node): i32 {
  return problem.colorOf(entryOf(node));
}

function enqueue(item: Item): void {
  store<Item>(Tops.queueTail, item);
  Tops.queueTail += 4;
}

function linkOption(option: i32): void {
  const first = problem.firstEntry(option);
  const end = problem.firstEntry(option + 1);
  for (let entry = first; entry < end; entry++) {
    const node = nodeAt(entry);
    const item = itemAt(problem.itemOf(entry));
    node.item = item;
    node.right = nodeAt(entry + 1 < end ? entry + 1 : first);
    node.up = item.up;
    node.down = headOf(item);
    item.up.down = node;
    item.up = node;
    item.degree++;
    setInt(optionOfEntry, entry, option);
  }
}

export function buildLists(): void {
  const entries = u64(problem.entryCount);
  items = allocate(u64(problem.itemCount + 1) * ITEM_BYTES);
  nodes = allocate(entries * NODE_BYTES);
  optionOfEntry = allocate(entries << 2);
  Tops.trail = allocate(u64(problem.optionCount) << 2);
  // Along one path an item is queued once here, and at most once for each node that it loses.
  Tops.queueHead = Tops.queueTail = allocate((entries + u64(problem.itemCount)) << 2);
  hidingWork = 4 + (2 * problem.entryCount) / max(problem.optionCount, 1);

  let last = root();
  for (let index = 0; index <= problem.itemCount; index++) {
    const item = itemAt(index);
    item.up = item.down = headOf(item);
    item.need = problem.lowerOf(index);
    item.room = problem.upperOf(index);
    item.degree = item.need > 0 ? 1 - item.need : SATISFIED;
    if (item.need == 0) continue;
    item.previous = last;
    last.next = item;
    last = item;
  }
  last.next = root();
  root().previous = last;
  for (let option = 0; option < problem.optionCount; option++) if (problem.isUsable(option)) linkOption(option);
  for (let item = root().next; item != root(); item = item.next) if (item.degree <= 1) enqueue(item);
}

/** Takes a node from its item's ring, and returns the item's new degree. */
function unlink(node: Node): i32 {
  const up = node.up;
  const down = node.down;
  const item = node.item;
  up.down = down;
  down.up = up;
  const degree = item.degree - 1;
  item.degree = degree;
  return degree;
}

function relink(node: Node): void {
  const up = node.up;
  const down = node.down;
  up.down = node;
  down.up = node;
  node.item.degree++;
}

/** Takes a node's option out of every ring. */
export function exclude(node: Node): void {
  let other = node;
  do {
    if (unlink(other) <= 1) enqueue(other.item);
    other = other.right;
  } while (other != node);
  store<usize>(Tops.trail, changetype<usize>(node) | WHOLE_OPTION);
  Tops.trail += 4;
  Tally.work += hidingWork;
}

/**
 * Hides the options of a full item from all other items, but for those that give it `color`.
 * Returns false if it stopped early, having starved an item.
 */
function sweep(item: Item, color: i32, mayStop: bool): bool {
  let trail = Tops.trail;
  let tail = Tops.queueTail;
  let least = 1;
  for (let node = item.down; node != headOf(item); node = node.down) {
    if (color != 0 && colorOf(node) == color) continue;
    store<Node>(trail, node);
    trail += 4;
    for (let other = node.right; other != node; other = other.right) {
      const degree = inline.always(unlink(other));
      // Queued with no branch, since the processor could not predict one.
      store<Item>(tail, other.item);
      tail += usize(degree <= 1) << 2;
      least = min(least, degree);
    }
    if (mayStop && least < 1) break;
  }
  Tally.work += SWEEP_WORK + i64((trail - Tops.trail) >> 2) * hidingWork;
  Tops.trail = trail;
  Tops.queueTail = tail;
  return least >= 1;
}

/** For an item that is about to be branched on. Whatever this starves, one of its options may yet feed. */
export function sweepAhead(item: Item): void {
  inline.always(sweep(item, 0, false));
}

/** Sweeps each item that a chosen option has just filled, from `first` round to just before `end`. */
export function sweepFilled(first: Node, end: Node): bool {
  let node = first;
  do {
    const item = node.item;
    if (item.room == 0 && !inline.always(sweep(item, colorOf(node), true))) return false;
    node = node.right;
  } while (node != end);
  return true;
}

export function hiddenAt(trailPlace: usize): Node {
  return changetype<Node>(load<usize>(trailPlace) & ~WHOLE_OPTION);
}

export function unhideDownTo(mark: usize): void {
  for (let trail = Tops.trail; trail > mark; ) {
    trail -= 4;
    const node = hiddenAt(trail);
    if (load<usize>(trail) & WHOLE_OPTION) relink(node);
    for (let other = node.right; other != node; other = other.right) inline.always(relink(other));
  }
  Tops.trail = mark;
}

/** Counts one chosen option towards an item. */
export function use(item: Item): void {
  item.room--;
  item.degree++;
  if (--item.need != 0) return;
  item.degree += SATISFIED;
  item.previous.next = item.next;
  item.next.previous = item.previous;
}

/** Undoes `use`. Items must come back in the reverse of the order in which they left. */
export function unuse(item: Item): void {
  item.room++;
  item.degree--;
  if (item.need++ != 0) return;
  item.degree -= SATISFIED;
  item.previous.next = item;
  item.next.previous = item;
}

export function isAnyStarved(queueStart: usize): bool {
  for (let place = queueStart; place < Tops.queueTail; place += 4) if (load<Item>(place).degree < 1) return true;
  return false;
}

export function isLive(option: i32): bool {
  if (!problem.isUsable(option)) return false;
  for (let entry = problem.firstEntry(option); entry < problem.firstEntry(option + 1); entry++) {
    const node = nodeAt(entry);
    if (node.up.down != node || (node.item.room <= 0 && colorOf(node) == 0)) return false;
  }
  return true;
}
