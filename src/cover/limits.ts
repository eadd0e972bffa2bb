/** Set so that dancing links fit in a kernel's 2 GiB, and a reader's strings in Node's heap. */
export const LIMITS = {
  items: 4_000_000,
  options: 8_000_000,
  entries: 32_000_000,
  colors: 4_000_000,
  multiplicity: 1_000_000_000,
  matrixCells: 64_000_000,
  textBytes: 256 << 20,
  jsonBytes: 64 << 20,
  lineBytes: 64 << 20,
} as const;
