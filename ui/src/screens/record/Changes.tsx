// How an order, a customer or a product has changed since its event, and what Reprise went by.

import type { ChangedSince, RecordType } from "../../bindings";
import { Notice } from "../../components";
import { count } from "../../lib/format";

export const RECORD_NOUNS: Record<RecordType, string> = {
  order: "order",
  draft_order: "draft order",
  customer: "customer",
  product: "product",
  inventory_item: "inventory item",
};

export type ChangedChoice = "current" | "original" | "dismiss";

/** The three things that a person can do about a change. */
export function choicesFor({ record }: ChangedSince): Record<ChangedChoice, string> {
  return { current: `Use the ${RECORD_NOUNS[record]} as it is now`, original: "Send it as it was", dismiss: "Dismiss" };
}

/** Each difference in a sentence. The summary stands in where they would not say that it is called off. */
export function differencesOf({ summary, differences, is_called_off }: ChangedSince): string[] {
  const sentences = differences.map(({ words }) => words);
  return [...new Set(is_called_off || sentences.length === 0 ? [summary, ...sentences] : sentences)];
}

export function ChangedNotice({ change, children }: { change: ChangedSince; children?: string }) {
  return (
    <Notice tone="doubt">
      <strong>The {RECORD_NOUNS[change.record]} has changed since this event.</strong>
      {differencesOf(change).map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      {children && <p className="soft">{children}</p>}
    </Notice>
  );
}

/** What a check for changes has left open. Shows nothing if Shopify answered for all. */
export function Unchecked({ unchecked = 0, wentBy }: { unchecked?: number; wentBy: string | null }) {
  return (
    <>
      {wentBy && <p className="small soft">{wentBy}</p>}
      {unchecked > 0 && (
        <p className="small soft">
          {count(unchecked, "event has", "events have")} not been checked for changes yet. Each is checked before it is
          sent.
        </p>
      )}
    </>
  );
}
