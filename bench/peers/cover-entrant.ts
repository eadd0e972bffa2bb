// Counts the covers of a DLX file with the npm package dancing-links: `node cover-entrant.js PACKAGE_FOLDER FILE`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** As much of the package's interface as is used here. */
interface Solver {
  addSparseConstraint(data: number, columns: { primary: number[]; secondary: number[] }): void;
  createGenerator(): Iterable<unknown>;
}

interface Package {
  DancingLinks: new () => { createSolver(shape: { primaryColumns: number; secondaryColumns: number }): Solver };
}

const [folder = "", file = ""] = process.argv.slice(2);
const { DancingLinks }: Package = await import(pathToFileURL(join(folder, "built/lib/index.js")).href);
const [heading = "", ...lines] = readFileSync(file, "utf8")
  .split("\n")
  .filter((line) => line !== "" && !line.startsWith("|"));
const [primary = [], secondary = []] = heading.split(" | ").map((names) => names.split(" "));
const solver = new DancingLinks().createSolver({ primaryColumns: primary.length, secondaryColumns: secondary.length });
const [primaryAt, secondaryAt] = [primary, secondary].map((names) => new Map(names.map((name, at) => [name, at])));
for (const [option, line] of lines.entries()) {
  const names = line.split(" ");
  solver.addSparseConstraint(option, {
    primary: names.flatMap((name) => primaryAt?.get(name) ?? []),
    secondary: names.flatMap((name) => secondaryAt?.get(name) ?? []),
  });
}
let count = 0;
for (const _ of solver.createGenerator()) count++;
console.log(count);
