// The stream shape of job: tasks in, pages out, in order. Listing gives it a task for each subtree,
// which takes many pages; a batch gives it a task for each chunk of input.
import { Executor } from "./executor.js";
import type { Job, JobKind } from "./job.js";
import { type RunOptions, throwIfStopped } from "./options.js";
import { Wakeup } from "./wakeup.js";

export interface Step<Task, Page> {
  /** A view of a larger buffer would be cloned with all of that buffer: slice it first. */
  readonly page: Page;
  /** What remains of the task, in a form that any thread can take up. */
  readonly rest?: Task;
}

export type StreamKind<Spec, Task, Page> = JobKind<Spec, Task, Step<Task, Page>>;

export interface StreamOptions extends RunOptions {
  /** Yields pages as they are ready, for a job that puts them in order itself. A slow task then holds up no other. */
  readonly inAnyOrder?: boolean;
}

/** These two bound the memory behind a slow reader. */
const TASKS_AHEAD_PER_THREAD = 4;
const PAGES_AHEAD_PER_TASK = 4;

interface Slot<Task, Page> {
  readonly pages: Page[];
  state:
    | { readonly is: "waiting"; readonly task: Task }
    | { readonly is: "running" | "finished" }
    | { readonly is: "failed"; readonly error: unknown };
}

function hasNews<Task, Page>({ pages, state }: Slot<Task, Page>): boolean {
  return pages.length > 0 || state.is === "finished" || state.is === "failed";
}

/** The tasks that have been taken from the source and not yet handed on, in order. */
class Window<Task, Page> {
  readonly slots: Slot<Task, Page>[] = [];
  readonly wakeup: Wakeup = new Wakeup();
  readonly #executor: Executor<Task, Step<Task, Page>>;
  readonly #tasks: Iterator<Task> | AsyncIterator<Task>;
  #source: "idle" | "pulling" | "ended" = "idle";
  #running = 0;
  #closed = false;

  constructor(executor: Executor<Task, Step<Task, Page>>, tasks: Iterable<Task> | AsyncIterable<Task>) {
    this.#executor = executor;
    this.#tasks = Symbol.asyncIterator in tasks ? tasks[Symbol.asyncIterator]() : tasks[Symbol.iterator]();
    executor.onChange = this.wakeup.ring;
  }

  get isSpent(): boolean {
    return this.#source === "ended" && this.slots.length === 0;
  }

  /** Starts all the work that the bounds allow, earliest first. */
  fill(): void {
    const { seats, isOnPool } = this.#executor;
    for (const slot of this.slots) {
      if (this.#running >= seats) break;
      if (slot.state.is === "waiting" && slot.pages.length < PAGES_AHEAD_PER_TASK)
        void this.#run(slot, slot.state.task);
    }
    const room = isOnPool ? TASKS_AHEAD_PER_THREAD * seats : 1;
    if (this.#source === "idle" && this.slots.length < room) void this.#pull();
  }

  close(): void {
    this.#closed = true;
    this.#executor.close();
    // Not awaited: the source may be waiting for a line that never comes.
    if (this.#source !== "ended") Promise.resolve(this.#tasks.return?.()).catch(() => {});
  }

  async #run(slot: Slot<Task, Page>, task: Task): Promise<void> {
    slot.state = { is: "running" };
    this.#running++;
    try {
      const { page, rest } = await this.#executor.perform(task);
      slot.pages.push(page);
      slot.state = rest === undefined ? { is: "finished" } : { is: "waiting", task: rest };
    } catch (error) {
      slot.state = { is: "failed", error };
    }
    this.#running--;
    this.#changed();
  }

  async #pull(): Promise<void> {
    this.#source = "pulling";
    try {
      const next = await this.#tasks.next();
      if (!next.done) this.slots.push({ pages: [], state: { is: "waiting", task: next.value } });
      this.#source = next.done ? "ended" : "idle";
    } catch (error) {
      // In line behind the tasks before it, so that their pages are not lost.
      this.slots.push({ pages: [], state: { is: "failed", error } });
      this.#source = "ended";
    }
    this.#changed();
  }

  /** The pool works ahead of the reader. The calling thread works only when the reader is waiting. */
  #changed(): void {
    if (this.#executor.isOnPool && !this.#closed) this.fill();
    this.wakeup.ring();
  }
}

/** Yields each page as soon as it and all before it are ready, even while the source is waiting for input. */
export async function* runStream<Spec, Task, Page>(
  job: Job<Spec, Task, Step<Task, Page>>,
  tasks: Iterable<Task> | AsyncIterable<Task>,
  options: StreamOptions,
  onTaskDone?: () => void,
): AsyncGenerator<Page, void, undefined> {
  const executor = new Executor<Task, Step<Task, Page>>(job, options);
  const window = new Window(executor, tasks);
  try {
    while (!window.isSpent) {
      throwIfStopped(options.signal);
      const head = options.inAnyOrder ? window.slots.find(hasNews) : window.slots[0];
      if (head && head.pages.length > 0) {
        const page = head.pages.shift() as Page;
        if (executor.isOnPool) window.fill();
        yield page;
      } else if (head?.state.is === "finished") {
        window.slots.splice(window.slots.indexOf(head), 1);
        onTaskDone?.();
      } else if (head?.state.is === "failed") {
        throw head.state.error;
      } else {
        window.fill();
        await window.wakeup.wait();
      }
    }
  } finally {
    window.close();
  }
}
