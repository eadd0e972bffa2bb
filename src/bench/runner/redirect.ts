// Makes `import "bitprune"` mean a given build, wherever the importing file is. This file is also the hook module.
import modules, { type ResolveHook } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

let manifestUrl = "";

export function initialize(url: string): void {
  manifestUrl = url;
}

/** A package may import itself by name, so it is enough to pretend that the import comes from inside the build. */
export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier, /^bitprune(\/|$)/.test(specifier) ? { ...context, parentURL: manifestUrl } : context);

export function redirectBitprune(folder: string): void {
  initialize(pathToFileURL(join(folder, "package.json")).href);
  // Node 20 has only `register`, which later releases deprecate.
  const { registerHooks } = modules as { registerHooks?: (hooks: { resolve: ResolveHook }) => void };
  if (registerHooks) registerHooks({ resolve });
  else modules.register(import.meta.url, { data: manifestUrl });
}
