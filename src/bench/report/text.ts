import { printable } from "../../errors.js";
import type { Report, Tone } from "./report.js";

/** Colours text for a terminal, or leaves it as it is. */
export type Tint = (tone: Tone, text: string) => string;

const WIDE = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

function widthOf(text: string): number {
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, "").replace(WIDE, "  ")].length;
}

export function writeText({ headline, tone, columns, rows, notes, sources }: Report, tint: Tint): string {
  const table = [{ cells: columns.map(({ title }) => title), tone: "plain" as const }, ...rows].map((row) => ({
    ...row,
    cells: row.cells.map(printable),
  }));
  const widths = columns.map((_, column) =>
    table.reduce((widest, { cells }) => Math.max(widest, widthOf(cells[column] ?? "")), 0),
  );
  const lines = table.map((row) => {
    const cells = row.cells.map((cell, column) => {
      if (column === columns.length - 1) return tint(row.tone, cell);
      const padding = " ".repeat((widths[column] ?? 0) - widthOf(cell));
      return columns[column]?.isNumeric ? padding + cell : cell + padding;
    });
    return cells.join("  ");
  });
  const paragraphs = [lines, sources.map(printable), notes.map(printable), [tint(tone, headline)]];
  return paragraphs.flatMap((paragraph) => (paragraph.length > 0 ? `${paragraph.join("\n")}\n` : [])).join("\n");
}
