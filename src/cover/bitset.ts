import binary from "#kernels/cover-bitset";
import { type KernelFactory, kernelFactory } from "../wasm/kernel.js";
import { Engine, type EngineExports, type Flag, writeProblem } from "./engine.js";
import type { FlatProblem } from "./flat.js";

interface BitsetExports extends EngineExports {
  build(): Flag;
}

const newKernel: KernelFactory<BitsetExports> = kernelFactory<BitsetExports>(binary);

/** The engine, or why it can't take the problem. */
export function openBitset(problem: FlatProblem): Engine | string {
  const kernel = newKernel();
  writeProblem(kernel, problem);
  return kernel.build() ? new Engine(kernel) : "its bit sets, one for each item, colour and level, would pass 128 MiB";
}
