import { expect, test } from "vitest";
import { runCommand } from "../support/command.js";

test.each([
  ["queens count 8 --json", "", '{"count":"92","engine":"backtrack"}\n'],
  ["queens count", "\uFEFF 8 \r\n", "92\n"],
  ["queens count 8 --place 1,4 --block 2,1", "", "16\n"],
  ["queens count 12 --distinct --engine join", "", "1787\n"],
  ["queens list 4", "", "2 4 1 3\n3 1 4 2\n"],
  ["queens list 11 --limit 1", "", "1 3 5 7 9 11 2 4 6 8 10\n"],
  ["queens list 4 --limit 1 --json", "", '{"columns":[1,3,0,2]}\n'],
  ["queens list 4 --format grid --place 1,2 --block 1,1", "", "x @ . .\n. . . Q\nQ . . .\n. . Q .\n"],
])("%s", async (args, stdin, stdout) => {
  expect(await runCommand(args, { stdin })).toMatchObject({ code: 0, stdout, stderr: "" });
});

test.each([
  ["queens list 3", "", 1, /^$/],
  ["queens count 8.5", "", 2, /8\.5/],
  ["queens count", "8 9", 2, /"8 9"/],
  ["queens count 8 --block 9,1", "", 2, /9,1 is off the 8×8 board/],
  ["queens count 8 --distinct --place 1,1", "", 2, /distinct/],
  ["queens list 10 --format svg", "", 2, /--limit/],
  ["queens count 24 --timeout 100ms", "", 3, /--timeout/],
])("%s prints no result", async (args, stdin, code, message) => {
  expect(await runCommand(args, { stdin })).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(message) });
});

test("a picture marks every queen, placed queen and blocked square", async () => {
  const { stdout } = await runCommand("queens list 8 --place 1,4 --block 1,1 --limit 3 --format svg");
  const count = (pattern) => stdout.match(pattern).length;
  expect([/href="#queen"/g, /class="fill-accent"/g, /href="#cross"/g].map(count)).toEqual([24, 3, 3]);
});
