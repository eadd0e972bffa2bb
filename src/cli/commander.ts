import { createRequire } from "node:module";
import type * as Commander from "commander";

/** Importing it as an ES module would add about 8 ms to every run. */
export const commander: typeof Commander = createRequire(import.meta.url)("commander");
