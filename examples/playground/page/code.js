// Shows the library calls behind what is on the board, to copy into a program.
import { element } from "./dom.js";

const TOKEN = /(?<comment>\/\/.*)|(?<string>"[^"]*")|(?<keyword>\b(?:import|from|await|const|for|if|of)\b)|\w+|[\s\S]/g;

/** @type {(code: HTMLElement, solver: string, names: string[], lines: string[]) => void} */
export function showCode(code, solver, names, lines) {
  const source = ["import {", `  ${names.join(", ")},`, `} from "bitprune/${solver}";`, "", ...lines].join("\n");
  code.replaceChildren(
    ...Array.from(source.matchAll(TOKEN), ({ 0: text, groups = {} }) => {
      const className = Object.keys(groups).find((kind) => groups[kind]);
      return className ? element("span", { className }, text) : text;
    }),
  );
  code.normalize();
}
