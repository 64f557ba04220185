// Which rows are ticked: some, all that the filter matches, or all of those but some. No tick outlives its filter.

import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { askedOnce } from "../../engine";

export type Choice = ReturnType<typeof useChoice>;

/** `allIds` names every row that the filter matches. */
export function useChoice(filter: object, allIds: () => Promise<string[]>) {
  const none = { filterKey: JSON.stringify(filter), fromAll: false, toggled: [] as string[] };
  const [choice, setChoice] = useState(none);
  if (choice.filterKey !== none.filterKey) setChoice(none);
  const { fromAll, toggled } = choice;

  // A filter cannot say "but not this one", so the rows are then named one by one, also those that are not loaded.
  const hasExceptions = fromAll && toggled.length > 0;
  const matching = useQuery({
    queryKey: ["chosen ids", filter, hasExceptions],
    queryFn: allIds,
    enabled: hasExceptions,
    staleTime: Infinity,
    ...askedOnce,
  });
  const ids = useMemo(() => {
    const members = new Set(matching.data);
    for (const id of toggled) if (!members.delete(id)) members.add(id);
    return members;
  }, [matching.data, toggled]);
  const isKnown = !hasExceptions || matching.data !== undefined;
  const all = fromAll && !hasExceptions;

  function toggle(id: string) {
    setChoice({ ...choice, toggled: toggled.includes(id) ? toggled.filter((it) => it !== id) : [...toggled, id] });
  }
  return {
    all,
    /** Empty when all are chosen, as then the filter says which. */
    ids: isKnown ? [...ids] : [],
    /** False until the rows have been named, and nothing may be done with the choice. */
    isKnown,
    error: matching.error,
    has: (id: string) => (all || !isKnown ? !toggled.includes(id) : ids.has(id)),
    toggle,
    toggleAll: () => setChoice({ ...none, fromAll: !all }),
    clear: () => setChoice(none),
  };
}
