// Runs the manual's examples, and follows its links.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, runCommand, runProgram, scratchFolder } from "./support/command.js";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

function anchorsIn(page) {
  return Array.from(textOf(page).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function blocksIn(language, pattern) {
  const fenced = new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms");
  return PAGES.flatMap((page) =>
    Array.from(textOf(page).matchAll(fenced), ([, block]) => [page, block]).filter(([, block]) => pattern.test(block)),
  );
}

const PRINTS = /^console\.log.*; \/\/ (.*)$/gm;
const programs = blocksIn("js", new RegExp(PRINTS.source, "m"));
const dialogues = blocksIn("console", /^\$ /);

test("the README has both kinds of example", () => {
  for (const examples of [programs, dialogues]) expect(examples.map(([page]) => page)).toContain("README.md");
});

test.each(programs)("a program in %s prints what it says", async (_page, source) => {
  const stdout = Array.from(source.matchAll(PRINTS), ([, line]) => `${line}\n`).join("");
  expect(await runProgram(source)).toMatchObject({ code: 0, stdout });
});

test.each(dialogues)("the commands in %s print what is shown", async (_page, dialogue) => {
  const cwd = scratchFolder();
  for (const exchange of dialogue.split(/^\$ /m).slice(1)) {
    const [, stdin, args, stdout] = /^(?:echo "(.*?)" \| )?bitprune ([^\n]*)\n(.*)$/s.exec(exchange);
    const ended = await runCommand(args, { stdin, cwd });
    expect([ended.code, ended.stdout.trimEnd()]).toEqual([0, stdout.trimEnd()]);
  }
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const isBroken = ([, path, anchor]) => {
    const target = path === "" ? page : join(dirname(page), path);
    if (!existsSync(join(ROOT, target))) return true;
    return anchor !== undefined && !anchorsIn(target).includes(anchor);
  };
  const links = [...textOf(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)];
  expect(links.filter(isBroken).map(([link]) => link)).toEqual([]);
});

test("every command's help has an example of it", async () => {
  const listed = async (args) => {
    const { stdout } = await runCommand([...args, "--help"]);
    const names = stdout.split("Commands:")[1]?.match(/(?<=^ {2})(?!help|bitprune)\w+/gm) ?? [];
    if (names.length > 0) return (await Promise.all(names.map((name) => listed([...args, name])))).flat();
    expect(stdout).toMatch(new RegExp(`Example:\\n.*bitprune ${args.join(" ")}`));
    return [args.join(" ")];
  };
  expect(await listed([])).toEqual(expect.arrayContaining(["merge", "queens count", "bench compare"]));
});
