// Keeps a live list still while someone is pointing at it.

/**
 * The rows already shown, in their places and with fresh contents, followed by any that lie further down the list.
 * Rows that would push others aside are only counted. A row that no longer belongs leaves, but with `hasMore` one that
 * is missing from the end may only have been pushed on to the next page.
 */
export function steady<T>(shown: T[], fresh: T[], keyOf: (row: T) => string, hasMore: boolean) {
  const shownKeys = new Set(shown.map(keyOf));
  const freshByKey = new Map(fresh.map((row) => [keyOf(row), row]));
  const lastFound = shown.findLastIndex((row) => freshByKey.has(keyOf(row)));
  const kept = shown.flatMap((row, index) => freshByKey.get(keyOf(row)) ?? (hasMore && index > lastFound ? [row] : []));
  if (kept.length === 0) return { rows: fresh, held: 0 };
  const lastShown = fresh.findLastIndex((row) => shownKeys.has(keyOf(row)));
  const further = lastShown < 0 ? [] : fresh.slice(lastShown + 1);
  return {
    rows: [...kept, ...further],
    held: fresh.filter((row) => !shownKeys.has(keyOf(row))).length - further.length,
  };
}
