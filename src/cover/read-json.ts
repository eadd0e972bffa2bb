// JSON: a problem as the library takes it, an object from labels to options, or a bare list of options.
import { BitpruneError, quote } from "../errors.js";
import { describeBytes } from "../text/decode.js";
import { JsonText, Outline, plainOf } from "./json-text.js";
import { LIMITS } from "./limits.js";
import type { NamedProblem } from "./problem.js";
import { type Locate, pathOf, readObject } from "./read-object.js";
import type { Steps } from "./steps.js";

/** Rows of 0s and 1s that are shorter than this could be the items "0" and "1". */
const NARROWEST_SURE_MATRIX = 3;

function isBit(value: unknown): boolean {
  return value === 0 || value === 1 || typeof value === "boolean";
}

/** The problem that the rows stand for, if they are a 0/1 matrix. Its items are numbered from 1. */
function asMatrix(
  rows: readonly unknown[],
  leastWidth: number,
): { primary: number[]; options: number[][] } | undefined {
  const width = Array.isArray(rows[0]) ? rows[0].length : 0;
  const isRow = (row: unknown): row is unknown[] => Array.isArray(row) && row.length === width && row.every(isBit);
  if (width < leastWidth || !rows.every(isRow)) return undefined;
  const primary = Array.from({ length: width }, (_, column) => column + 1);
  return { primary, options: rows.map((row) => primary.filter((item) => row[item - 1])) };
}

/** An option may itself be labelled "options", but then it holds items rather than lists. */
function hasProblemKeys({ keys, values }: Outline): boolean {
  const options = values[keys?.indexOf("options") ?? -1];
  if (!(options instanceof Outline)) return keys?.includes("primary") === true || options !== undefined;
  return keys?.includes("primary") === true || options.values.length === 0 || options.values.some(Array.isArray);
}

export function* readJson(text: string): Steps<NamedProblem> {
  if (text.length > LIMITS.jsonBytes) {
    const limit = describeBytes(LIMITS.jsonBytes);
    throw new BitpruneError("LIMIT_EXCEEDED", `the JSON is longer than the limit of ${limit}; use the DLX form`);
  }
  const json = new JsonText(text);
  const root = yield* json.parse();
  if (!(root instanceof Outline)) {
    throw new BitpruneError("INVALID_INPUT", `line 1: expected a JSON object or list, not ${quote(root)}`);
  }
  const parts = new Map<string, unknown>(
    hasProblemKeys(root) ? root.keys?.map((key, index) => [key, root.values[index]]) : [["options", root]],
  );
  const locate: Locate = (key = "", index = -1) => {
    const part = parts.get(key);
    const inner = part instanceof Outline ? part : undefined;
    const line = json.lineAt(inner?.offsets[index] ?? root.offsets[root.keys?.indexOf(key) ?? -1] ?? 0);
    const label = inner?.keys?.[index];
    if (label !== undefined) return `line ${line}, option ${quote(label)}`;
    return key === "" ? `line ${line}` : `line ${line}, ${pathOf(key, index < 0 ? undefined : index)}`;
  };

  const problem: Record<string, unknown> = Object.fromEntries(
    [...parts].map(([key, part]) => [key, key === "options" ? part : plainOf(part)]),
  );
  const options = parts.get("options");
  if (!(options instanceof Outline)) return yield* readObject(problem, locate);
  const rows = options.values.map(plainOf);
  const leastWidth = options === root && !root.keys ? 1 : NARROWEST_SURE_MATRIX;
  const matrix = parts.has("primary") || parts.has("secondary") ? undefined : asMatrix(rows, leastWidth);
  return yield* readObject({ ...problem, options: rows, ...matrix, labels: options.keys ?? problem.labels }, locate);
}
