import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/command.js";

const SOURCE = join(ROOT, "src");
const BASICS = ["errors", "arguments", "random"];
const FOR_SOLVERS = [...BASICS, "run", "wasm", "text"];
const MAY_IMPORT = {
  wasm: BASICS,
  text: [...BASICS, "wasm"],
  run: BASICS,
  queens: FOR_SOLVERS,
  cover: FOR_SOLVERS,
  game: FOR_SOLVERS,
  sudoku: [...FOR_SOLVERS, "cover"],
  bench: FOR_SOLVERS,
};

const partOf = (path) =>
  relative(SOURCE, path)
    .split(sep)[0]
    .replace(/\.[jt]s$/, "");
const files = readdirSync(SOURCE, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({ name, part: partOf(join(SOURCE, name)), text: readFileSync(join(SOURCE, name), "utf8") }));

test.each(Object.entries(MAY_IMPORT))("%s imports only downward", (part, allowed) => {
  const imported = files
    .filter((file) => file.part === part)
    .flatMap(({ name, text }) =>
      [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => partOf(join(SOURCE, dirname(name), path))),
    );
  expect(imported).toContain("errors");
  expect(imported.filter((other) => other !== part && !allowed.includes(other))).toEqual([]);
});

test.each([
  [/\bWebAssembly\.[A-Z]/, "wasm"],
  [/\bprocess\.(stdout|stderr|stdin|exitCode)\b|^\s*console\./m, "cli"],
])("%s appears only in %s", (pattern, home) => {
  expect([...new Set(files.filter(({ text }) => pattern.test(text)).map(({ part }) => part))]).toEqual([home]);
});
