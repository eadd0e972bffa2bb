import { styleText } from "node:util";

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

/** Colours text that is bound for a terminal, unless `NO_COLOR` says not to. */
export function painter(isTerminal: boolean): Paint {
  if (!isTerminal || process.env.NO_COLOR || process.env.TERM === "dumb") return (_style, text) => text;
  return (style, text) => styleText(style, text, { validateStream: false });
}
