/**
 * Seeded random numbers, the same on every machine: a Weyl sequence through MurmurHash3's finaliser.
 * Good enough for probes, shuffles and test data, and for nothing secret.
 */
export class Random {
  #state = 0;
  #salt = 0;

  /** Seeds are whole numbers. Several make one stream each, as in `new Random(seed, puzzleNumber)`. */
  constructor(...seeds: readonly number[]) {
    for (const seed of seeds) {
      for (const half of [seed >>> 0, Math.floor(seed / 2 ** 32)]) {
        this.#state = mix(this.#state + GOLDEN + half);
        this.#salt = mix(this.#salt + this.#state) ^ half;
      }
    }
  }

  /** From 0 to 2³² − 1. */
  word(): number {
    this.#state = (this.#state + GOLDEN) | 0;
    return mix(mix(this.#state) ^ this.#salt) >>> 0;
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.word() / 2 ** 32;
  }

  /** A whole number from 0 to `bound - 1`. */
  below(bound: number): number {
    return Math.floor(this.fraction() * bound);
  }

  /** `items` must not be empty. */
  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  shuffled<Item>(items: Iterable<Item>): Item[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other] as Item, result[last] as Item];
    }
    return result;
  }
}

const GOLDEN = 0x9e3779b9;

function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}
