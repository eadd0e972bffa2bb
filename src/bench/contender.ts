// One build under measurement: its runner process, and what its cases have given so far.
import { BitpruneError } from "../errors.js";
import { printable } from "./printable.js";
import { type ListedCase, type Operation, type Outcome, PROTOCOL, type ReplyOf, type RequestOf } from "./protocol.js";
import { provenanceOf } from "./provenance.js";
import type { BenchResults, CaseResult, Provenance } from "./results.js";
import { type Runner, RunnerProcess } from "./runner-process.js";
import type { Target } from "./target.js";

/** More digits than any timing deserves, and few enough for a file that people read. */
const TIME_DIGITS = 5;

function whyUnsteady(first: CaseResult, later: Outcome): string | undefined {
  if (later.answer !== first.answer) return `its answer varies: ${first.answer}, then ${later.answer}`;
  return later.work === first.work ? undefined : `its work varies: ${first.work}, then ${later.work}`;
}

export class Contender {
  readonly #target: Target;
  readonly #newRunner: () => Runner;
  readonly #results: Map<string, CaseResult> = new Map();
  #runner: Runner | undefined;
  #listed: readonly ListedCase[] = [];
  #provenance: Promise<Provenance> | undefined;

  constructor(target: Target, newRunner: () => Runner) {
    this.#target = target;
    this.#newRunner = newRunner;
  }

  static of(target: Target, signal: AbortSignal | undefined): Contender {
    return new Contender(target, () => new RunnerProcess(target.command, signal));
  }

  /** All the cases of the suite, once it has been started. */
  get cases(): readonly ListedCase[] {
    return this.#listed;
  }

  /** Starts a process, unless one is running. */
  async start(): Promise<Runner> {
    if (this.#runner) return this.#runner;
    const runner = this.#newRunner();
    this.#runner = runner;
    const reply = await runner.ask("load", { ...this.#target.source, protocols: [PROTOCOL] });
    if ("error" in reply || reply.protocol !== PROTOCOL) {
      const reason = "error" in reply ? reply.error : `its runner speaks protocol ${reply.protocol}; upgrade bitprune`;
      throw new BitpruneError("INVALID_INPUT", `can't load ${this.#target.description}: ${printable(reason)}`);
    }
    this.#listed = reply.cases;
    return runner;
  }

  async stop(): Promise<void> {
    const runner = this.#runner;
    this.#runner = undefined;
    await runner?.close();
  }

  /** Finds the answer and the work of each of these cases that the suite has. Only checked cases have results. */
  async check(names: ReadonlySet<string>): Promise<void> {
    for (const { name, quick } of this.#listed.filter((listed) => names.has(listed.name))) {
      this.#results.set(name, { name, quick, times: [] });
      const reply = await this.#ask(name, "check", { name });
      if (!reply) continue;
      const { input, answer, expected, work } = reply;
      const isWrong = expected !== undefined && answer !== expected;
      const failure = isWrong ? `wrong answer: ${answer}, where ${expected} is right` : undefined;
      this.#results.set(name, {
        name,
        quick,
        failure,
        input,
        answer,
        checked: expected !== undefined,
        work,
        times: [],
      });
    }
    await this.stop();
  }

  /** Prepares a case for timing. False if it fails. */
  async open(name: string): Promise<boolean> {
    return (await this.#ask(name, "open", { name })) !== undefined;
  }

  /** The milliseconds of one call of the open case, or nothing if it fails. */
  async time(name: string, forMs: number): Promise<number | undefined> {
    return (await this.#ask(name, "time", { ms: forMs }))?.ms;
  }

  /** Fails the open case unless its latest call gave what its first did. Code can go wrong once it is optimised. */
  async recheck(name: string): Promise<void> {
    const outcome = await this.#ask(name, "outcome", {});
    if (outcome) this.#update(name, (first) => ({ failure: whyUnsteady(first, outcome) }));
  }

  addTime(name: string, ms: number): void {
    this.#update(name, ({ times }) => ({ times: [...times, Number(ms.toPrecision(TIME_DIGITS))] }));
  }

  forgetTimes(name: string): void {
    this.#update(name, () => ({ times: [] }));
  }

  isSound(name: string): boolean {
    const result = this.#results.get(name);
    return result !== undefined && result.failure === undefined;
  }

  async results(): Promise<BenchResults> {
    this.#provenance ??= provenanceOf(this.#target);
    return { ...(await this.#provenance), cases: [...this.#results.values()] };
  }

  #update(name: string, change: (result: CaseResult) => Partial<CaseResult>): void {
    const result = this.#results.get(name);
    if (result) this.#results.set(name, { ...result, ...change(result) });
  }

  async #ask<Op extends Operation>(name: string, op: Op, request: RequestOf<Op>): Promise<ReplyOf<Op> | undefined> {
    const reply = await (await this.start()).ask(op, request);
    if (!("error" in reply)) return reply;
    this.#update(name, () => ({ failure: reply.error }));
    // The process may be dead or in disorder, so the next case gets a new one.
    await this.stop();
    return undefined;
  }
}

/** Starts the contenders, and sees that none of their processes outlives the work. */
export async function withStarted<Result>(
  contenders: readonly Contender[],
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    await Promise.all(contenders.map((contender) => contender.start()));
    return await work();
  } finally {
    await Promise.all(contenders.map((contender) => contender.stop()));
  }
}
