// What a report says, apart from how it is written. All its strings are plain text, which each writer escapes.
import type { BenchResults } from "../results.js";

export type Tone = "plain" | "good" | "doubtful" | "bad";

export interface Column {
  readonly title: string;
  readonly isNumeric?: boolean;
}

export interface RatioInterval {
  readonly ratio: number;
  readonly low: number;
  readonly high: number;
}

export interface Row {
  /** The last is the verdict, which takes the tone. */
  readonly cells: readonly string[];
  readonly tone: Tone;
  readonly interval?: RatioInterval;
}

export interface Report {
  readonly title: string;
  readonly headline: string;
  readonly tone: Tone;
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
  /** Reasons for verdicts. */
  readonly notes: readonly string[];
  /** What ran, and where. */
  readonly sources: readonly string[];
  /** How to chart the rows' intervals. `limit` is the ratio beyond which a case is slower. */
  readonly chart: { readonly caption: string; readonly limit?: number };
}

const UNITS: readonly (readonly [string, number])[] = [
  ["s", 1e3],
  ["ms", 1],
  ["µs", 1e-3],
];

export function describeTime(ms: number | undefined): string {
  if (ms === undefined) return "";
  const rounded = Number(ms.toPrecision(3));
  const [unit, size] = UNITS.find(([, least]) => rounded >= least) ?? ["ns", 1e-6];
  const amount = rounded / size;
  return `${amount < 1000 ? amount.toPrecision(3) : Math.round(amount)} ${unit}`;
}

export function describeRatio(ratio: number): string {
  if (ratio >= 10) return `×${Math.round(ratio)}`;
  const percent = (100 * Math.abs(ratio - 1)).toFixed(1);
  return `${percent === "0.0" ? "" : ratio > 1 ? "+" : "-"}${percent}%`;
}

export function describeInterval(interval: RatioInterval | undefined): string {
  return interval ? `${describeRatio(interval.low)} to ${describeRatio(interval.high)}` : "";
}

export function describeWork(work: number | undefined): string {
  return work?.toLocaleString("en") ?? "";
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function describeSource({ suite, bitprune, commit, node, machine, date }: BenchResults): string {
  const parts = [
    suite,
    bitprune && `bitprune ${bitprune}`,
    commit && `commit ${commit.replace(/^([0-9a-f]{10})[0-9a-f]+/, "$1")}`,
    `Node ${node}`,
    `${machine.cpu} (${countOf(machine.cores, "core")}, ${machine.os} ${machine.arch})`,
    date.slice(0, "2000-01-01".length),
  ];
  return parts.filter(Boolean).join(", ");
}

export function withoutEmptyColumns(report: Report): Report {
  const isUsed = report.columns.map((_, column) => report.rows.some(({ cells }) => cells[column] !== ""));
  return {
    ...report,
    columns: report.columns.filter((_, column) => isUsed[column]),
    rows: report.rows.map((row) => ({ ...row, cells: row.cells.filter((_, column) => isUsed[column]) })),
  };
}
