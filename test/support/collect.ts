/** The items of an async iterable, up to `limit`. */
export async function collect(items, limit = Number.POSITIVE_INFINITY) {
  const all = [];
  for await (const item of items) if (all.push(item) >= limit) break;
  return all;
}
