import { describe, expect, test } from "vitest";
import { compareBenchmarks, runBenchmarks } from "../../src/bench/index.js";
import { caseResult, resultsWith, timesNear } from "./results.js";

async function compare(base, head, options = {}) {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  return { ...(await compareBenchmarks(base, { head, onWarning, ...options })), warnings };
}

async function changeBetween(before, after, options) {
  const { changes } = await compare(resultsWith(caseResult("a", before)), resultsWith(caseResult("a", after)), options);
  return changes[0];
}

describe("work", () => {
  test.each([
    [1000, 1050, 5, "ok"],
    [1000, 1051, 5, "more"],
    [1000, 1150, 15, "ok"],
    [1000, 1001, 0, "more"],
    [1000, 1000, 0, "ok"],
    [1000, 900, 5, "less"],
    [0, 0, 5, "ok"],
    [0, 1, 5, "more"],
  ])("from %i to %i, at a threshold of %i, is %s", async (before, after, threshold, work) => {
    expect(await changeBetween({ work: before }, { work: after }, { threshold })).toMatchObject({
      work,
      regressed: work === "more",
    });
  });

  test("is not judged unless both sides count it", async () => {
    expect(await changeBetween({}, { work: 5 })).toMatchObject({ status: "compared", work: undefined });
  });
});

describe("a case", () => {
  test.each([
    ["failed", true, {}, { failure: "wrong" }],
    ["failed", true, { failure: "wrong" }, { failure: "wrong" }],
    ["failed", true, {}, { failure: "" }],
    ["answer-differs", true, {}, { answer: "2" }],
    ["input-differs", false, { work: 1 }, { input: "f", answer: "2", work: 100 }],
    ["base-failed", false, { failure: "wrong" }, { answer: "2" }],
  ])("can be %s, and regressed is %s", async (status, regressed, before, after) => {
    expect(await changeBetween(before, after)).toEqual({ name: "a", status, regressed });
  });

  test("that only one side has is named, and fails only by its own answer", async () => {
    const head = resultsWith(caseResult("both"), caseResult("new"), caseResult("new and wrong", { failure: "wrong" }));
    const { changes } = await compare(resultsWith(caseResult("old"), caseResult("both")), head);
    expect(changes.map(({ name, status, regressed }) => [name, status, regressed])).toEqual([
      ["both", "compared", false],
      ["new", "only-head", false],
      ["new and wrong", "failed", true],
      ["old", "only-base", false],
    ]);
  });

  test("is chosen on both sides by the filter, and by whether the head calls it quick", async () => {
    const base = resultsWith(caseResult("ab", { quick: false }), caseResult("ac"), caseResult("x"));
    const head = resultsWith(caseResult("ab"), caseResult("ac", { quick: false }), caseResult("y"));
    const { changes } = await compare(base, head, { filter: "a", quick: true });
    expect(changes).toMatchObject([{ name: "ab", status: "compared" }]);
    await expect(compare(base, head, { filter: "z" })).rejects.toThrow('there is no case with "z" in its name');
    await expect(compare(base, head, { filter: "c", quick: true })).rejects.toThrow(/no quick case/);
  });
});

test("a comparison warns of different machines, and of having compared nothing", async () => {
  const base = resultsWith(caseResult("a", { times: timesNear(1) }));
  expect((await compare(base, base)).warnings).toEqual([]);
  expect((await compare(base, { ...base, node: "24.0.0" })).warnings).toEqual([
    expect.stringMatching(/different machines/),
  ]);
  expect((await compare(base, resultsWith(caseResult("b")))).warnings).toEqual([
    expect.stringMatching(/nothing was compared/),
  ]);
});

test.each([
  [{ threshold: -1 }, /threshold must be/],
  [{ threshold: "5" }, /threshold must be/],
  [{ filter: /a/ }, /filter must be a string/],
  [{ quick: "yes" }, /quick must be true or false/],
  [{ failOnTime: true, time: false }, /can't be used with/],
  [{ head: 7 }, /^head: these are not benchmark results/],
  [{ head: "no such path" }, /no such file or folder/],
])("the options %o are refused", async (options, message) => {
  const results = resultsWith(caseResult("a"));
  await expect(compareBenchmarks(results, { head: results, ...options })).rejects.toMatchObject({
    name: "BitpruneError",
    message: expect.stringMatching(message),
  });
});

test("a run refuses options that are no object", async () => {
  await expect(runBenchmarks("suite.js")).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
});
