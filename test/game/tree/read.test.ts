import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BitpruneError } from "../../../src/errors.js";
import { rootValue } from "../../../src/game/engines/tree.js";
import { readTree } from "../../../src/game/formats/tree.js";
import { Random } from "../../../src/random.js";
import { anyLeaves, anyRules, anyTree, expectedResult, minimax, nest, searchText } from "./reference.js";

const digits = (random, count) => Array.from({ length: count }, () => random.below(10)).join("");
const withDepth = (tokens, space = " ") => `${Math.log2(tokens.length)}\n${tokens.join(space)}`;

function inPieces(text, random, longest) {
  const bytes = Buffer.from(text);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + 1 + random.below(longest)));
  }
  return pieces;
}

/** Checks that each of 2^n tokens is read as JavaScript reads it. */
async function expectReadExactly(tokens, text = withDepth(tokens)) {
  const kernel = await readTree(inPieces(text, new Random(1), 50_000));
  const leaves = new Float64Array(kernel.memory.buffer, kernel.firstLeafAddress(), tokens.length);
  expect(tokens.filter((token, index) => leaves[index] !== Number(token.replace("−", "-")))).toEqual([]);
}

function* endless(start, filler) {
  yield Buffer.from(start);
  for (const chunk = Buffer.from(filler.repeat(1 << 16)); ; ) yield chunk;
}

describe("numbers", () => {
  const tokensFrom = (make) => {
    const random = new Random(7);
    return Array.from({ length: 1 << 15 }, () => make(random));
  };

  test("whole numbers of every length, between any white space", async () => {
    const tokens = tokensFrom((random) => random.pick(["", "-"]) + digits(random, 1 + random.below(15)));
    for (const space of [" ", "\r\n", " \t ", "\u00a0", "\u202f", " ".repeat(70)]) {
      await expectReadExactly(tokens, withDepth(tokens, space));
    }
  });

  test("whole numbers mixed with others", async () => {
    const odd = ["9007199254740992", "-9007199254740991", "−4", "+4", "0.5", "000000000000000000000012", "1e3"];
    await expectReadExactly(tokensFrom((random) => (random.below(40) ? digits(random, 1) : random.pick(odd))));
  });

  test("decimals of every length are correctly rounded", async () => {
    await expectReadExactly(
      tokensFrom((random) => `${digits(random, random.below(16))}.${digits(random, 1 + random.below(22))}`),
    );
    await expectReadExactly(
      tokensFrom((random) => `−0.${digits(random, 16 + random.below(4))}E${random.below(30) - 15}`),
    );
    await expectReadExactly(tokensFrom((random) => `${digits(random, 3)}.e-${random.below(340)}`));
  });

  test("decimals at and beside halfway points, and beside powers of two", async () => {
    const halfway = (random) =>
      `${2 ** 50 + random.word() * random.below(2 ** 20)}.${125 * random.below(8) + random.below(2)}`;
    await expectReadExactly(tokensFrom(halfway));
    const nearPower = (random) => 2 ** (random.below(60) - 10) * (1 + (random.below(25) - 12) * 2 ** -53);
    await expectReadExactly(
      tokensFrom((random) =>
        nearPower(random)
          .toExponential(18)
          .replace(/\d\d(?=e)/, digits(random, 2)),
      ),
    );
  });
});

describe("trees", () => {
  test("nested lists, however they are indented and cut into chunks", async () => {
    const agrees = async (tree, rules, indent) => {
      const pieces = inPieces(JSON.stringify([tree], null, indent), new Random(indent), 40);
      expect(await searchText(pieces, rules)).toEqual(expectedResult([tree], rules));
    };
    await fc.assert(fc.asyncProperty(anyTree, anyRules, fc.nat(3), agrees), { seed: 3, numRuns: 150 });
  });

  test("a depth and its leaves", async () => {
    const agrees = async (leaves, rules) =>
      void expect(await searchText(withDepth(leaves), rules)).toEqual(expectedResult(nest(leaves), rules));
    await fc.assert(fc.asyncProperty(anyLeaves, anyRules, agrees), { seed: 4, numRuns: 100 });
  });

  test.each([0, 5, 6, 7, 8, 11, 16, 17])("the block scan gives minimax's value at depth %i", async (depth) => {
    const random = new Random(depth);
    const leaves = Array.from({ length: 2 ** depth }, () => random.below(2e6) - 1e6);
    for (const root of ["max", "min"]) {
      const kernel = await readTree(inPieces(withDepth(leaves), random, 3000), { valueOnlyFor: root });
      expect(rootValue(kernel, { root, prune: true })).toBe(minimax(nest(leaves), root === "max"));
    }
  });

  const TEXT = "2\r\n\t−0.5\u00a01.5 \r\n\r\n–2 9";
  test.each([
    ["UTF-8", Buffer.from(TEXT)],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${TEXT}`)],
    ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
    ["Windows-1252", Buffer.from("2\r-0.5\xa01.5\r\x962 9\r", "latin1")],
    ["gzip", gzipSync(TEXT)],
  ])("%s, a byte at a time", async (_name, bytes) => {
    expect(await searchText([...bytes].map((byte) => [byte]).map(Buffer.from))).toMatchObject({
      value: -0.5,
      leavesRead: 3,
    });
  });
});

describe("bad text", () => {
  test.each([
    [" \n", "the input is empty"],
    ["3\n1 2 3 4 5 6 7\n", "depth 3 has 8 leaves, but this one has 7"],
    ["2\n1 2 3 4 9\n", "has 4 leaves, but this one has 5"],
    ["2\n3 five 2 9\n", 'line 2, column 3: "five" is not a number'],
    ["1\r\n\r\n−1 2-", 'line 3, column 4: "2-" is not'],
    ["1\r3,5 2,9", 'line 2, column 1: "3,5" is not a number; after a depth, put only white space'],
    ["60\n1 2", "from 0 to 24"],
    ["1.5 1 2", "from 0 to 24"],
    ['{"depth":1}', "neither a depth nor"],
    ['My tree\n{"value":1}', "line 2, column 1: JSON can't have a title"],
    ["0 9007199254740993", "2^53"],
    ["0 -9.007199254740993e15", "2^53"],
    ["0 1e999", "must be finite"],
    ["[-Infinity]", "must be finite"],
    ["[[3],[]]", "column 7: an empty list"],
    ["[1,\n2,]", 'line 2, column 3: expected a number or "["'],
    ["[1 2]", 'expected "," or "]" before "2"'],
    ["[[1][2]]", 'before "["'],
    ["[1,000]", "leading zero"],
    ["[[1,2]", 'with 1 "[" still open'],
    ["[1]]", "follows the end"],
    ["[1]\n[2]", 'line 2, column 1: "[" follows the end'],
    ['["3"]', "without quotes"],
    ["[null]", '"null" is not a number'],
  ])("%j", async (text, message) => {
    await expect(searchText(text)).rejects.toThrow(message);
  });

  test.each(["-", "--1", "1-2", "+-1", ".", "1.2.3", "1e", "e1", "0x1f", "1_0", "1\0", "\x1f", "/", ":", "−", "NaN"])(
    "%j is found at every offset in a block of whole numbers",
    async (token) => {
      for (let offset = 0; offset < 70; offset += 3) {
        const text = `7\n${" ".repeat(offset)}${token} ${"12 ".repeat(127)}`;
        await expect(searchText(text)).rejects.toThrow(`line 2, column ${offset + 1}: ${JSON.stringify(token)} is not`);
      }
    },
  );

  test.each(["\n", "\r\n", "\r"])("places are right far into lines that end in %j", async (end) => {
    const text = `20${end}${`1 22${end}`.repeat(50_000)}${"−3 ".repeat(40_000)}x`;
    await expect(searchText(inPieces(text, new Random(5), 999))).rejects.toThrow("line 50002, column 120001:");
  });

  test("surplus leaves are counted, and not stored", async () => {
    await expect(searchText(`6\n${"1 ".repeat(500_000)}`)).rejects.toThrow("has 64 leaves, but this one has 500000");
  });

  test("limits hold on both sides", async () => {
    const nested = (levels) => `${"[".repeat(levels)}8${"]".repeat(levels)}`;
    expect((await searchText(nested(2000))).value).toBe(8);
    await expect(searchText(nested(2001))).rejects.toThrow("column 2001: the lists are nested deeper");
    expect((await searchText(`0 ${"7".padStart(1024, "0")}`)).value).toBe(7);
    await expect(searchText(`0 ${"7".padStart(1025, "0")}`)).rejects.toThrow("limit of 1024 bytes");
  });

  test.each([
    ["1 ", "0", "limit of 1024 bytes"],
    ["1 ", "1 ", "has over 33554432"],
    ["1 ", " ", "limit of 1 GiB"],
    ["", "[", "limit of 2000 levels"],
    ["[", "1,", "limit of 33554432 lists and leaves"],
  ])("%j and then %j without end", async (start, filler, message) => {
    await expect(readTree(endless(start, filler))).rejects.toThrow(message);
  });

  test("damaged files give a BitpruneError, or what a plain reading gives", async () => {
    const random = new Random(11);
    const good = [withDepth(Array.from({ length: 32 }, (_, n) => n * 1237 - 9999)), "[[1.5,-2e1],\n[30,[4,5]], 6]"];
    const outcomes = { read: 0, refused: 0 };
    for (let round = 0; round < 1500; round++) {
      const bytes = [...Buffer.from(random.pick(good))];
      for (let edits = 1 + random.below(2); edits > 0; edits--) {
        const byte = random.below(4) ? random.pick([...Buffer.from("0159 -+.e[],\n")]) : random.below(0xa0);
        bytes.splice(random.below(bytes.length), random.below(3), ...(random.below(4) ? [byte] : []));
      }
      const result = await searchText(Buffer.from(bytes)).catch((error) => error);
      outcomes[result instanceof BitpruneError ? "refused" : "read"]++;
      if (!(result instanceof BitpruneError)) expect(result).toEqual(expectedResult(readPlainly(bytes)));
    }
    expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(200);
  });
});

function readPlainly(bytes) {
  const text = Buffer.from(bytes).toString("latin1").replaceAll("\x96", "-").trim();
  if (text.startsWith("[")) return JSON.parse(text.replace(/[^\s[\],]+/g, Number).replace(/\s/g, " "));
  return nest(text.split(/\s+/).slice(1).map(Number));
}
