export { BitpruneError, type ErrorCode } from "./errors.js";
export type { Progress, RunOptions } from "./run/options.js";
