// Keeps what is on screen current, by asking again for what the engine says has changed.

import { type Query, QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Area, commands, READS, type Revision } from "../bindings";

const PAUSE_MS = 250;
/** How old an answer may grow that depends on the time. */
const FRESH_FOR_MS = 20_000;
const PAUSE_AFTER_FAILURE_MS = 2000;

export const queryClient = new QueryClient({
  defaultOptions: {
    // The engine answers whether or not this computer is online.
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false, gcTime: 30 * 60_000 },
    mutations: { networkMode: "always" },
  },
});

/** Options for a query that is asked once each time it appears, and not again as runs go by. */
export const askedOnce = { meta: { live: false }, gcTime: 0 };

/** A query's key begins with the name of its command. One whose command is not known is asked after any change. */
function isOutdated({ queryKey, meta, state }: Query, changed: Area[]): boolean {
  if (meta?.live === false) return false;
  const reads = (READS as Record<string, readonly Area[] | undefined>)[String(queryKey[0])];
  if (!reads || state.status === "error") return true;
  const hasAged = Date.now() - state.dataUpdatedAt > FRESH_FOR_MS;
  return reads.some((area) => (area === "time" ? hasAged : changed.includes(area)));
}

/** Follows the engine's changes. Returns the error while the engine does not answer. */
export function useLiveUpdates(): unknown {
  const client = useQueryClient();
  const [failure, setFailure] = useState<unknown>(null);
  useEffect(() => {
    let following = true;
    async function follow() {
      let seen: number | null = null;
      while (following) {
        try {
          const { revision, changed = [] }: Revision = await commands.changes(seen);
          const predicate = (query: Query) => isOutdated(query, changed);
          seen = revision;
          setFailure(null);
          // An answer already on its way may predate the change, so it is awaited and then asked for again.
          await client.refetchQueries({ predicate, fetchStatus: "fetching" }, { cancelRefetch: false });
          await client.invalidateQueries({ predicate }, { cancelRefetch: false });
        } catch (error) {
          seen = null;
          setFailure(error);
        }
        await new Promise((wake) => setTimeout(wake, seen === null ? PAUSE_AFTER_FAILURE_MS : PAUSE_MS));
      }
    }
    void follow();
    return () => {
      following = false;
    };
  }, [client]);
  return failure;
}
