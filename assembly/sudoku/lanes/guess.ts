// Guessing, for one lane: give a digit the first of its routes in a band, and leave the others in a frame.
import { CHOICE_OFFSET, maskOf, PACKED_BAND_BYTES, packBand } from "./frames";
import { BAND_BYTES, BANDS, DIGITS, ROUTES, VECTOR } from "./state";

/** A band and a digit: `band * DIGITS + digit`. */
export type Choice = i32;
export const CHOICES = BANDS * DIGITS;
/** Every digit has one route in every band. */
export const NO_CHOICE: Choice = -1;

const BAND_BITS = 3;

/** The digit with the fewest routes above one: two, three or more, and the lowest among equals. */
function tightestDigit(band: usize): i32 {
  let once: u32 = 0;
  let twice: u32 = 0;
  let thrice: u32 = 0;
  let often: u32 = 0;
  for (let route = 0; route < ROUTES; route++) {
    const digits = maskOf(band, route);
    often |= thrice & digits;
    thrice |= twice & digits;
    twice |= once & digits;
    once |= digits;
  }
  const two = twice & ~thrice;
  const three = thrice & ~often;
  return ctz(select(two, select(three, often, three != 0), two != 0));
}

/** Packs the lane into the frame, and chooses in the unfinished band that has the fewest routes. */
export function packAndChoose(lane: usize, frame: usize): Choice {
  let best = u32.MAX_VALUE;
  for (let band = 0; band < BANDS; band++) {
    const routes = inline.always(packBand(lane + band * BAND_BYTES, frame + band * PACKED_BAND_BYTES));
    // A finished band has nine routes, and wraps round to rank last.
    const rank = ((routes - DIGITS - 1) << BAND_BITS) | band;
    best = min(best, rank);
  }
  if (i32(best) < 0) return NO_CHOICE;
  const band = i32(best) & ((1 << BAND_BITS) - 1);
  return band * DIGITS + tightestDigit(frame + band * PACKED_BAND_BYTES);
}

/**
 * The choice with the most blame for each of its routes. `blame` counts the dead ends that followed each
 * choice, so this goes to where the trouble is (Boussemart and others, "Boosting systematic search by weighting constraints").
 */
export function mostBlamed(frame: usize, blame: usize): Choice {
  let best = NO_CHOICE;
  let bestScore: f32 = 0;
  for (let choice = 0; choice < CHOICES; choice++) {
    const band = frame + (choice / DIGITS) * PACKED_BAND_BYTES;
    const digit = choice % DIGITS;
    let routes = 0;
    for (let route = 0; route < ROUTES; route++) routes += (maskOf(band, route) >> digit) & 1;
    if (routes < 2) continue;
    const score = f32(load<u32>(blame + (choice << 2)) + 1) / f32(routes * routes);
    if (score <= bestScore) continue;
    best = choice;
    bestScore = score;
  }
  return best;
}

/** The frame must hold a copy of the lane. */
export function split(lane: usize, frame: usize, choice: Choice): void {
  const band = choice / DIGITS;
  const digit: u32 = 1 << (choice - band * DIGITS);
  const live = lane + band * BAND_BYTES;
  const packed = frame + band * PACKED_BAND_BYTES;
  let unplaced = digit;
  for (let route = 0; route < ROUTES; route++) {
    const digits = maskOf(packed, route);
    const taken = digits & unplaced;
    unplaced ^= taken;
    store<u16>(live + route * VECTOR, (digits & ~digit) | taken);
    store<u16>(packed + (route << 1), digits ^ taken);
  }
  store<Choice>(frame, choice, CHOICE_OFFSET);
}

function cannotHoldThree(line: u32, other: u32, another: u32): bool {
  return popcnt(line) < 3 || popcnt(line & ~(other | another)) > 3;
}

function isBoxLopsided(line0: u32, line1: u32, line2: u32): bool {
  return (
    cannotHoldThree(line0, line1, line2) || cannotHoldThree(line1, line0, line2) || cannotHoldThree(line2, line0, line1)
  );
}

/** Whether a line of some box needs four digits, or can get only two. A sweep sees neither, as both are rare. */
export function isLopsided(frame: usize): bool {
  for (let band = frame; band < frame + CHOICE_OFFSET; band += PACKED_BAND_BYTES) {
    const r012 = maskOf(band, 0);
    const r021 = maskOf(band, 1);
    const r102 = maskOf(band, 2);
    const r120 = maskOf(band, 3);
    const r201 = maskOf(band, 4);
    const r210 = maskOf(band, 5);
    if (isBoxLopsided(r012 | r021, r102 | r120, r201 | r210)) return true;
    if (isBoxLopsided(r102 | r201, r012 | r210, r021 | r120)) return true;
    if (isBoxLopsided(r120 | r210, r021 | r201, r012 | r102)) return true;
  }
  return false;
}
