/** What every "#kernels/…" module exports: a WebAssembly binary in base64. */
declare const binary: string;
export default binary;
