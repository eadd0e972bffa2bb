import { printable } from "../../errors.js";
import type { Report, Row } from "./report.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Marks, what starts a link or an emoji, and what starts a list. */
const SPECIAL = /[\\`*_~[\]|#$&<>]|:(?=\S)|(?<=www)\.|^[-+](?!\d)|(?<=^\d+)[.)](?= )/gi;

function escapeMarkdown(text: string): string {
  const escaped = printable(text)
    .trim()
    .replace(SPECIAL, (char) => ENTITIES[char] ?? `\\${char}`);
  // GitHub finds mentions and references after it has undone the escapes, but not in code.
  return escaped.replace(/\S+/g, (word) => (/[@#]/.test(word) ? `<code>${word}</code>` : word));
}

function tableLine(cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |`;
}

function rowLine({ cells, tone }: Row): string {
  const escaped = cells.map(escapeMarkdown);
  return tableLine(tone === "bad" ? escaped.with(-1, `**${escaped.at(-1)}**`) : escaped);
}

function list(items: readonly string[]): string {
  return items.map((item) => `- ${escapeMarkdown(item)}`).join("\n");
}

export function writeMarkdown({ title, headline, columns, rows, notes, sources }: Report): string {
  const table = [
    tableLine(columns.map((column) => column.title)),
    tableLine(columns.map(({ isNumeric }) => (isNumeric ? "---:" : "---"))),
    ...rows.map(rowLine),
  ];
  const details = `<details><summary>What ran</summary>\n\n${list(sources)}\n\n</details>`;
  const blocks = [`### ${title}`, `**${headline}**`, list(notes), table.join("\n"), details];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
