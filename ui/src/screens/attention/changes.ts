// Asks Shopify which records have changed, for as long as their causes are on screen.

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { type Cause, type ChangedRuns, commands } from "../../bindings";
import { askedOnce } from "../../engine";
import { useSettled } from "../../lib/hooks";

/** The engine uses an answer again for as long. */
const FRESH_FOR_MS = 60_000;

export function useChangedRuns(causes: Cause[]) {
  const client = useQueryClient();
  const asked = causes.filter(
    ({ latest, counts }) =>
      (latest.record || counts.changed_since) && counts.total > counts.in_progress + counts.needs_review,
  );
  const stamp = useSettled(
    asked.map(({ id, counts }) => [id, counts.total, counts.changed_since, counts.in_progress]).join(),
  );
  async function ask(): Promise<ChangedRuns> {
    const answers = await Promise.all(asked.map(({ id }) => commands.changedRuns(id)));
    // The counts of Needs attention take in what was found.
    if (answers.some(({ items }, index) => items.length !== asked[index]?.counts.changed_since)) {
      void client.invalidateQueries({ queryKey: ["attention"] });
    }
    return {
      items: answers.flatMap(({ items }) => items),
      unchecked: answers.reduce((sum, { unchecked }) => sum + unchecked, 0),
      went_by: answers.find(({ went_by }) => went_by)?.went_by ?? null,
    };
  }
  return useQuery({
    queryKey: ["changed runs", stamp],
    queryFn: ask,
    placeholderData: (before) => before,
    refetchInterval: FRESH_FOR_MS,
    ...askedOnce,
  });
}
