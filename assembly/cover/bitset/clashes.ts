// For the sparse way: the options that clash with one, as the few words of a bit set that are not 0.
// They are found at first use, and kept end to end in the room of the frame's rows:
//
//     a row to work in │ end, Piece, Piece… │ end, Piece… │ free
import { intAt, setInt } from "../ints";
import { fill } from "./bits";
import { buildRow, Frame, needyBytes, PIECE_BYTES, Piece } from "./frame";

function findClashes(frame: Frame, index: i32): usize {
  const bytes = frame.bytes;
  const survivors = frame.rows + needyBytes();
  const mostBytes = ((bytes >> 3) + 2) * PIECE_BYTES;
  if (frame.clashesEnd + mostBytes > frame.rowsEnd) {
    fill(frame.rowTags, bytes * 8 * sizeof<u32>(), 0);
    frame.clashesEnd = survivors + bytes;
  }
  buildRow(frame, index, frame.rows);
  const clashes = frame.clashesEnd;
  let free = clashes + PIECE_BYTES;
  for (let at: usize = 0; at < bytes; at += 8) {
    const bits = ~load<u64>(survivors + at);
    changetype<Piece>(free).bits = bits;
    changetype<Piece>(free).at = at;
    free += usize(bits != 0) * PIECE_BYTES;
  }
  store<usize>(clashes, free);
  frame.clashesEnd = free;
  setInt(frame.rowTags, index, i32(clashes));
  return clashes;
}

/** The address of a head, which holds the end of the pieces that follow it. They are good until the next call. */
export function clashesOf(frame: Frame, index: i32): usize {
  const known = usize(intAt(frame.rowTags, index));
  return known != 0 ? known : findClashes(frame, index);
}
