import { BitpruneError } from "../errors.js";

/** A kernel's exports. Growing the memory detaches old views, so take a new view after any call that may allocate. */
export type Kernel<Exports> = Exports & { readonly memory: { readonly buffer: ArrayBuffer } };

/** Makes a fresh instance. The kernel calls `poll` as it searches; an instance that it throws through is spoilt. */
export type KernelFactory<Exports> = (poll?: () => void) => Kernel<Exports>;

function outOfMemory(): never {
  throw new BitpruneError("OUT_OF_MEMORY", "the search needs more memory than it can get; try fewer threads");
}

function instantiate(module: WebAssembly.Module, poll: () => void): WebAssembly.Instance {
  try {
    return new WebAssembly.Instance(module, { host: { poll, outOfMemory } });
  } catch (error) {
    if (error instanceof RangeError) outOfMemory();
    throw error;
  }
}

/** Compiles at first use. V8 shares the machine code of equal binaries, optimised code included, between threads. */
export function kernelFactory<Exports>(base64: string): KernelFactory<Exports> {
  let module: WebAssembly.Module | undefined;
  return (poll = (): void => {}) => {
    module ??= new WebAssembly.Module(Buffer.from(base64, "base64"));
    return instantiate(module, poll).exports as Kernel<Exports>;
  };
}

/** A u64 reaches JavaScript signed. */
export function unsigned(value: bigint): bigint {
  return BigInt.asUintN(64, value);
}
