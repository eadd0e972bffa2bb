/** Returns if the search may go on, and throws if not. Call it every millisecond or so; hand it to kernels. */
export type Poll = () => void;

/**
 * Does one task. A task that can be left part-way should return soon after `performance.now()`
 * passes `deadline`, with what it has. One that can't may ignore it, but must poll.
 * `mayPause` says that the rest of the task will come back to this runner, so it may keep work that is half done.
 */
export type Runner<Task, Result> = (task: Task, deadline: number, mayPause?: boolean) => Result;

/** How to do one kind of work, on any thread. Specs, tasks and results must survive a structured clone. */
export interface JobKind<Spec, Task, Result> {
  /** The name under which src/jobs.ts gives this kind to workers. */
  readonly name: string;
  /** Each thread keeps its runner for the whole job. What a runner caches may change the time, never a result. */
  open(spec: Spec, poll: Poll): Runner<Task, Result>;
}

export interface Job<Spec, Task, Result> {
  readonly kind: JobKind<Spec, Task, Result>;
  readonly spec: Spec;
}

export type AnyJobKind = JobKind<unknown, never, unknown>;
