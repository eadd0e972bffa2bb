// A window that slides over the text, and the place of its cursor for error messages.
//
//   | margin | read … | cursor … | lookahead | 64 spaces |
//            START               limit       filled
//
// Tokens start only before `limit`, so none is ever cut in two: the unread tail moves to the front of the
// window and waits for more text. Once the text has ended, `limit` is `filled`.

export const MAX_TOKEN_BYTES: usize = 1024;
export const BLOCK_BYTES: usize = 64;
/** Small enough to stay in the cache with the leaves that it gives. */
const WINDOW_BYTES: usize = 1 << 16;
/** The longest token, and the longest space that may follow it. */
const LOOKAHEAD: usize = MAX_TOKEN_BYTES + 3;
const START: usize = memory.data(i32(BLOCK_BYTES + WINDOW_BYTES + BLOCK_BYTES), 64) + BLOCK_BYTES;

const LF: u8 = 0x0a;
const CR: u8 = 0x0d;
const SPACE: u8 = 0x20;

let cursor: usize = START;
let limit: usize = START;
let filled: usize = START;
/** `lineCount` and `columnCount` cover the text before this address. */
let counted: usize = START;
let lineCount: u32 = 0;
let columnCount: u32 = 0;

export function resetWindow(): void {
  cursor = limit = filled = counted = START;
  lineCount = columnCount = 0;
  store<u8>(START - 1, SPACE);
}

/** Where the host is to put more text. */
export function roomAddress(): usize {
  return filled;
}

export function roomBytes(): usize {
  return START + WINDOW_BYTES - filled;
}

export function addText(bytes: usize): void {
  filled += bytes;
  limit = filled - min(LOOKAHEAD, filled - START);
  memory.fill(filled, SPACE, BLOCK_BYTES);
}

export function endText(): void {
  addText(0);
  limit = filled;
}

export function cursorAddress(): usize {
  return cursor;
}

export function limitAddress(): usize {
  return limit;
}

export function moveCursor(address: usize): void {
  cursor = min(address, filled);
}

export function slideWindow(): void {
  countUpToCursor();
  // The byte before the cursor comes too, as it may be the first half of a CRLF.
  memory.copy(START - 1, cursor - 1, filled - cursor + 1);
  filled -= cursor - START;
  cursor = counted = limit = START;
}

/** The bytes of white space at an address: ASCII's, the no-break space of Windows-1252, or Unicode's in UTF-8. */
export function spaceLength(at: usize): usize {
  const first = u32(load<u8>(at));
  if (first < 0x80) return usize(first == SPACE || first - 0x09 <= 0x0d - 0x09);
  if (first == 0xa0) return 1;
  const bytes = bswap<u32>(load<u32>(at)) >> 8;
  if (bytes >> 8 == 0xc2a0) return 2;
  const isTypographic = bytes - 0xe28080 <= 0x0a || bytes == 0xe280af || bytes == 0xe2819f;
  return isTypographic || bytes == 0xe280a8 || bytes == 0xe280a9 || bytes == 0xe38080 ? 3 : 0;
}

function lineEndsAt(at: usize): v128 {
  const bytes = v128.load(at);
  const isLoneLf = v128.andnot(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(v128.load(at - 1), i8x16.splat(CR)));
  return v128.or(isLoneLf, i8x16.eq(bytes, i8x16.splat(CR)));
}

/** Every byte but 0x80 to 0xbf, which continue a character. */
function characterStartsAt(at: usize): v128 {
  return i8x16.gt_s(v128.load(at), i8x16.splat(-65));
}

/** The lanes that are set, among the first `count`. */
function countLanes(lanes: v128, count: usize): u32 {
  return popcnt(i8x16.bitmask(lanes) & ((1 << i32(count)) - 1));
}

function countUpToCursor(): void {
  const end = cursor;
  let lines: u32 = 0;
  let at = counted;
  for (; at + 16 <= end; at += 16) lines += popcnt(i8x16.bitmask(inline.always(lineEndsAt(at))));
  lines += countLanes(lineEndsAt(at), end - at);
  lineCount += lines;

  at = counted;
  if (lines > 0 || (at < end && load<u8>(at) == LF)) {
    columnCount = 0;
    at = end;
    while (load<u8>(at - 1) != LF && load<u8>(at - 1) != CR) at--;
  }
  let columns: u32 = 0;
  for (; at + 16 <= end; at += 16) columns += popcnt(i8x16.bitmask(inline.always(characterStartsAt(at))));
  columnCount += columns + countLanes(characterStartsAt(at), end - at);
  counted = end;
}

/** Of the cursor, from 1. */
export function line(): u32 {
  countUpToCursor();
  return lineCount + 1;
}

/** Of the cursor, in characters from 1. */
export function column(): u32 {
  countUpToCursor();
  return columnCount + 1;
}
