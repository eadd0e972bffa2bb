// What a kernel may ask of JavaScript. src/wasm/kernel.ts supplies these, under this file's name.

/**
 * Call every millisecond or so. When the job is to stop, the host throws through the kernel's
 * frames and discards the instance, so a kernel needs no code to unwind.
 */
export declare function poll(): void;

/** Never returns. */
export declare function outOfMemory(): void;
