export function caseResult(name, fields = {}) {
  return { name, quick: true, input: "0", answer: "1", checked: true, times: [], ...fields };
}

export function resultsWith(...cases) {
  const machine = { cpu: "Test CPU", cores: 4, os: "linux", arch: "x64" };
  return { format: "bitprune-bench", version: 1, date: "2026-01-02T03:04:05.000Z", node: "20.19.0", machine, cases };
}

/** Six times, within 1% of `ms`. */
export function timesNear(ms) {
  return [0.99, 0.995, 1, 1, 1.005, 1.01].map((factor) => ms * factor);
}
