// The worker's side of the pool.
import { BitpruneError } from "../errors.js";
import type { AnyJobKind, Runner } from "./job.js";
import { JobBoard, type Reply, type Request } from "./messages.js";

/** Long enough to hide the cost of a task, short enough to balance threads and to save progress often. */
const SLICE_MS = 100;

interface OpenJob {
  readonly board: JobBoard;
  readonly run: Runner<never, unknown>;
}

export function taskServer(loadKind: (name: string) => Promise<AnyJobKind>): (request: Request) => Promise<Reply> {
  const jobs = new Map<number, OpenJob>();

  async function open(request: Request): Promise<OpenJob> {
    const board = new JobBoard(request.board);
    const kind = await loadKind(request.kind);
    const poll = (): void => {
      if (board.ended) throw new BitpruneError("ABORTED", "the job has ended");
    };
    poll();
    return { board, run: kind.open(board.readSpec(), poll) };
  }

  return async (request) => {
    for (const [id, job] of jobs) if (job.board.ended) jobs.delete(id);
    try {
      const job = jobs.get(request.jobId) ?? (await open(request));
      jobs.set(request.jobId, job);
      return { result: job.run(request.task as never, performance.now() + SLICE_MS) };
    } catch (error) {
      jobs.delete(request.jobId);
      if (error instanceof BitpruneError) return { code: error.code, message: error.message };
      throw error;
    }
  };
}
