// Node prints a warning once a signal has more than ten listeners, so jobs that share a signal share a listener.

interface Watch {
  readonly actions: Set<() => void>;
  readonly listener: () => void;
}

const watches = new WeakMap<AbortSignal, Watch>();

function startWatch(signal: AbortSignal): Watch {
  const actions = new Set<() => void>();
  const listener = (): void => {
    for (const action of actions) action();
  };
  signal.addEventListener("abort", listener);
  watches.set(signal, { actions, listener });
  return { actions, listener };
}

/** Calls `action` when the signal is aborted. Returns a function that calls that off. */
export function onAbort(signal: AbortSignal | undefined, action: () => void): () => void {
  if (!signal) return () => {};
  const { actions, listener } = watches.get(signal) ?? startWatch(signal);
  actions.add(action);
  return () => {
    if (!actions.delete(action) || actions.size > 0) return;
    signal.removeEventListener("abort", listener);
    watches.delete(signal);
  };
}
