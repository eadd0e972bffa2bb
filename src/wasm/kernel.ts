import { addressLimitAdvice, embeddedBytes } from "#platform";
import { BitpruneError } from "../errors.js";
import type { Steps } from "../run/steps.js";

/** A kernel's exports. Growing the memory detaches old views, so take a new view after any call that may allocate. */
export type Kernel<Exports> = Exports & { readonly memory: { readonly buffer: ArrayBuffer } };

/** An exported constant or variable. */
export interface KernelGlobal<Value = number> {
  readonly value: Value;
}

/** What the build adds to a kernel that imports assembly/shared/pause.ts. */
interface AsyncifyExports {
  asyncify_start_unwind(savedStack: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(savedStack: number): void;
  asyncify_stop_rewind(): void;
}

/** The address of the saved stack, for each kernel that is paused. */
const savedStacks = new WeakMap<object, number>();

function outOfMemory(): never {
  const advice = addressLimitAdvice() ?? "try fewer threads";
  throw new BitpruneError("OUT_OF_MEMORY", `the search needs more memory than it can get; ${advice}`);
}

/** Only the build for tests has assertions. The error's stack names the function. */
function abort(_message: number, _file: number, line: number): never {
  throw new Error(`a kernel's assertion failed at line ${line}`);
}

/** A kernel calls this to pause, and once more when its stack has been restored. */
function suspend(kernel: AsyncifyExports, savedStack: number): void {
  if (savedStacks.delete(kernel)) {
    kernel.asyncify_stop_rewind();
    return;
  }
  savedStacks.set(kernel, savedStack);
  kernel.asyncify_start_unwind(savedStack);
}

/** The kernels are valid, so a refusal comes from the surroundings. */
function compile(embedded: string): WebAssembly.Module {
  try {
    return new WebAssembly.Module(embeddedBytes(embedded));
  } catch (cause) {
    if (!(cause instanceof WebAssembly.CompileError)) throw cause;
    const advice = "it needs SIMD, and under a Content Security Policy, 'wasm-unsafe-eval' in script-src";
    throw new BitpruneError("UNSUPPORTED", `the search's WebAssembly can't be compiled here; ${advice}`, { cause });
  }
}

function instantiate(module: WebAssembly.Module): object {
  try {
    const { exports }: { exports: object } = new WebAssembly.Instance(module, {
      env: { abort },
      arena: { outOfMemory },
      pause: { suspend: (savedStack: number): void => suspend(exports as AsyncifyExports, savedStack) },
    });
    return exports;
  } catch (error) {
    if (error instanceof RangeError) outOfMemory();
    throw error;
  }
}

/**
 * Returns a maker of fresh instances, which compiles at first use.
 * V8 shares the machine code of equal binaries, optimised code included, between threads.
 */
export function kernelFactory<Exports>(embedded: string): () => Kernel<Exports> {
  let module: WebAssembly.Module | undefined;
  return () => {
    module ??= compile(embedded);
    return instantiate(module) as Kernel<Exports>;
  };
}

/** Makes one call of a kernel, and yields wherever the kernel calls `pause`. A kernel that is left paused is spoilt. */
export function* pausable<Result>(kernel: object, call: () => Result): Steps<Result> {
  const asyncify = kernel as AsyncifyExports;
  for (;;) {
    const result = call();
    const savedStack = savedStacks.get(kernel);
    if (savedStack === undefined) return result;
    asyncify.asyncify_stop_unwind();
    yield;
    asyncify.asyncify_start_rewind(savedStack);
  }
}

/** A u64 reaches JavaScript signed. */
export function unsigned(value: bigint): bigint {
  return BigInt.asUintN(64, value);
}
