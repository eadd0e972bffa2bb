// The Piscina entry. It has no default export: with one, ending a worker that is still loading can abort the process.
import { loadKind } from "./jobs.js";
import type { Reply, Request } from "./run/messages.js";
import { taskServer } from "./run/serve.js";

export const perform: (request: Request) => Promise<Reply> = taskServer(loadKind);
