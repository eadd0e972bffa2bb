// A plain solver and checker that share nothing with the engines. Cells are numbers, and 0 is a blank.

const SYMBOLS = "123456789ABCDEFGHIJKLMNOP";
export const valuesOf = (text) => [...text].map((char) => SYMBOLS.indexOf(char) + 1);
export const textOf = (values) => values.map((value) => SYMBOLS[value - 1] ?? ".").join("");

const unitsByBox = new Map();

function unitsFor([height, width]) {
  const size = height * width;
  const range = [...Array(size).keys()];
  const inBox = (box, k) =>
    (Math.floor(box / height) * height + Math.floor(k / width)) * size + (box % height) * width + (k % width);
  const key = `${height}x${width}`;
  if (!unitsByBox.has(key)) {
    const kinds = [(row, k) => row * size + k, (column, k) => k * size + column, inBox];
    unitsByBox.set(
      key,
      kinds.flatMap((cellOf) => range.map((unit) => range.map((k) => cellOf(unit, k)))),
    );
  }
  return unitsByBox.get(key);
}

export function isSolutionOf(puzzle, solution, box = [3, 3]) {
  const [clues, values] = [valuesOf(puzzle), valuesOf(solution)];
  const size = box[0] * box[1];
  return (
    values.length === size * size &&
    values.every((value, cell) => value >= 1 && value <= size && [0, value].includes(clues[cell])) &&
    unitsFor(box).every((unit) => new Set(unit.map((cell) => values[cell])).size === size)
  );
}

/** Up to `limit` solutions. It branches on the cell with the fewest values, unless a value has one place in a unit. */
export function solutionsOf(puzzle, limit, box = [3, 3]) {
  const units = unitsFor(box);
  const size = box[0] * box[1];
  const values = valuesOf(puzzle);
  const found = [];

  function moves() {
    const open = values.map((value) => (value ? 0 : 2 ** (size + 1) - 2));
    const useds = units.map((unit) => unit.reduce((used, cell) => used | (1 << values[cell]), 0));
    units.forEach((unit, index) => {
      for (const cell of unit) open[cell] &= ~useds[index];
    });
    for (const [index, unit] of units.entries()) {
      for (let value = 1; value <= size; value++) {
        const places = useds[index] & (1 << value) ? undefined : unit.filter((cell) => open[cell] & (1 << value));
        if (places?.length < 2) return places.map((cell) => [cell, value]);
      }
    }
    let best = null;
    values.forEach((filled, cell) => {
      if (filled) return;
      const own = [];
      for (let value = 1; value <= size; value++) if (open[cell] & (1 << value)) own.push([cell, value]);
      if (!best || own.length < best.length) best = own;
    });
    return best;
  }

  function search() {
    const next = moves();
    if (!next) found.push(textOf(values));
    for (const [cell, value] of next ?? []) {
      if (found.length >= limit) return;
      values[cell] = value;
      search();
      values[cell] = 0;
    }
  }

  const clues = (unit) => unit.map((cell) => values[cell]).filter(Boolean);
  if (units.every((unit) => new Set(clues(unit)).size === clues(unit).length)) search();
  return found;
}
