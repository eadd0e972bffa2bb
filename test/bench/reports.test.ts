import { describe, expect, test } from "vitest";
import { compareBenchmarks } from "../../src/bench/index.js";
import { githubEntries } from "../../src/bench/report/github.js";
import { writeHtml } from "../../src/bench/report/html.js";
import { writeMarkdown } from "../../src/bench/report/markdown.js";
import { reportOfComparison } from "../../src/bench/report/of-comparison.js";
import { reportOfResults } from "../../src/bench/report/of-results.js";
import { describeRatio, describeTime } from "../../src/bench/report/report.js";
import { writeText } from "../../src/bench/report/text.js";
import { caseResult, resultsWith, timesNear } from "./results.js";

const plain = (_tone, text) => text;

const BASE = resultsWith(
  caseResult("steady", { times: timesNear(2), work: 1000 }),
  caseResult("slow", { times: timesNear(2), work: 1000 }),
  caseResult("shaky", { times: [1, 2, 2, 2, 2, 3] }),
  caseResult("changed"),
  caseResult("old"),
);
const HEAD = resultsWith(
  caseResult("steady", { times: timesNear(2), work: 1000 }),
  caseResult("slow", { times: timesNear(3), work: 1500 }),
  caseResult("shaky", { times: timesNear(2) }),
  caseResult("changed", { input: "f" }),
  caseResult("数独", { failure: "wrong answer: 1, where 2 is right" }),
);

const comparisonReport = async (base, head) => reportOfComparison(await compareBenchmarks(base, { head }));

test("a comparison is a table, with its reasons and its verdict", async () => {
  expect(writeText(await comparisonReport(BASE, HEAD), plain)).toMatchInlineSnapshot(`
    "case        base     head    time           interval    work  verdict
    steady   2.00 ms  2.00 ms    0.0%     -2.0% to +2.0%    same  ok
    slow     2.00 ms  3.00 ms  +50.0%   +47.0% to +53.0%  +50.0%  MORE WORK, slower (advice)
    shaky    2.00 ms  2.00 ms    0.0%  -34.0% to +102.0%          too noisy to call
    changed                                                       input differs
    数独                                                          FAILED
    old                                                           only in base

    base: Node 20.19.0, Test CPU (4 cores, linux x64), 2026-01-02
    head: Node 20.19.0, Test CPU (4 cores, linux x64), 2026-01-02
    Times against saved results are only advice. To judge them, compare with a folder.

    slow: the work was 1,000, and is now 1,500
    数独: wrong answer: 1, where 2 is right

    2 of 4 cases regressed, at a threshold of 5%. The time of 1 was too noisy to call. 2 more could not be compared.
    "
  `);
});

test("results are a table for a pull request", () => {
  expect(writeMarkdown(reportOfResults(HEAD))).toMatchInlineSnapshot(`
    "### Benchmark results

    **1 of 5 cases failed.**

    - 数独: wrong answer: 1, where 2 is right

    | case | time | interval | work | answer |
    | --- | ---: | ---: | ---: | --- |
    | steady | 2.00 ms | -1.0% to +1.0% | 1,000 | right |
    | slow | 3.00 ms | -1.0% to +1.0% | 1,500 | right |
    | shaky | 2.00 ms | -1.0% to +1.0% |  | right |
    | changed |  |  |  | right |
    | 数独 |  |  |  | **FAILED** |

    <details><summary>What ran</summary>

    - Node 20.19.0, Test CPU (4 cores, linux x64), 2026-01-02

    </details>
    "
  `);
});

test("github-action-benchmark gets an entry for each time and each count of work", () => {
  expect(githubEntries(resultsWith(HEAD.cases[0], HEAD.cases[3], HEAD.cases[4]))).toEqual([
    { name: "steady (time)", unit: "ms", value: 2, range: "± 0.02" },
    { name: "steady (work)", unit: "steps", value: 1000 },
  ]);
});

test("the HTML report needs nothing else, and draws each interval where it lies", async () => {
  const html = writeHtml(await comparisonReport(BASE, HEAD));
  expect(html).not.toMatch(/<script|<link|src=|href=|url\(|@import/);
  const [bandLeft, bandWidth] = /class="band" x="(.+?)" width="(.+?)"/.exec(html).slice(1).map(Number);
  const bars = [...html.matchAll(/class="bar" x1="(.+?)" x2="(.+?)"/g)];
  const sides = bars.map((bar) =>
    bar.slice(1).map((x) => (x < bandLeft ? "left" : x > bandLeft + bandWidth ? "right" : "in")),
  );
  expect(sides.map(String)).toEqual(["in,in", "right,right", "left,right"]);
});

test("figures have three digits and a fitting unit", () => {
  const times = [0.0000042, 0.0123, 0.99996, 250, 61_000, 2e6];
  expect(times.map(describeTime)).toEqual(["4.20 ns", "12.3 µs", "1.00 ms", "250 ms", "61.0 s", "2000 s"]);
  expect([0.5, 0.99999, 1.15, 42].map(describeRatio)).toEqual(["-50.0%", "0.0%", "+15.0%", "×42"]);
});

describe("users' text stays text", () => {
  const text = "<b>x</b> | *a* `b` [c](http://d) @e #1\n\x1b[31m\u202e&lt;\\";
  const source = { suite: text, commit: text, machine: { ...BASE.machine, cpu: text } };
  const results = { ...resultsWith(caseResult(text, { failure: text })), ...source };
  const reports = async () => [reportOfResults(results), await comparisonReport(results, results)];

  test("on a terminal", async () => {
    for (const report of await reports()) {
      expect(writeText(report, plain)).toContain("#1\\n\\u001b[31m\\u202e&lt;");
      expect(writeText(report, plain)).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    }
  });

  test("in HTML", async () => {
    for (const report of await reports()) {
      expect(writeHtml(report)).toContain("<td>&lt;b&gt;x&lt;/b&gt; |");
      expect(writeHtml(report)).not.toContain("<b>");
    }
  });

  test("in Markdown", async () => {
    const escaped =
      "&lt;b&gt;x&lt;/b&gt; \\| \\*a\\* \\`b\\` \\[c\\](http\\://d) <code>@e</code> " +
      "<code>\\#1\\\\n\\\\u001b\\[31m\\\\u202e&amp;lt;\\\\</code>";
    for (const report of await reports()) {
      expect(writeMarkdown(report)).toContain(`\n| ${escaped} |`);
      expect(writeMarkdown(report)).not.toContain("<b>");
    }
    const listLike = reportOfResults(resultsWith(...["1. a", "- b"].map((name) => caseResult(name, { failure: "f" }))));
    expect(writeMarkdown(listLike)).toContain("- 1\\. a: f\n- \\- b: f");
  });
});
