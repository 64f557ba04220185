// When a plan for a run has to be asked for again. Each asking costs a call to Shopify.

import type { RunOverview } from "../../bindings";

/** Changes with whatever can change what Resume or Run again would do. */
export function stampOf({ chain, latest_version, next_move, can_resume, notes }: RunOverview): string {
  return JSON.stringify([
    chain.map(({ id, status }) => [id, status]),
    latest_version,
    next_move,
    can_resume,
    notes.length,
  ]);
}
