// Why nothing has come for what was searched: the order as Shopify has it, or else where events come from.

import { useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import type { MissingOrder } from "../../bindings";
import { Empty, Loading, Notice, Refusal, RunLink, Sheet, TextLink, Time } from "../../components";
import { feedsQuery, useAskingOnce, useSession } from "../../engine";
import { shopName } from "../../lib/format";

export function NotDelivered({ search }: { search: string }) {
  const missing = useAskingOnce("missingOrders", { q: search });
  if (missing.isPending) return <Loading>Asking Shopify…</Loading>;
  if (missing.data?.items.length) return <MissingOrders orders={missing.data.items} />;
  return (
    <Empty icon={Inbox} title="No such event has arrived">
      <Sources />
      <Refusal error={missing.error} />
    </Empty>
  );
}

function MissingOrders({ orders }: { orders: MissingOrder[] }) {
  return (
    <Sheet>
      <h2 className="headline">In Shopify, but no event has come for it</h2>
      {orders.map(({ shop, subject, placed_at, reason, run, needs_catching_up }) => (
        <Notice key={`${shop} ${subject}`} tone="doubt">
          <p>
            <strong>{subject}</strong> · {shopName(shop)} · placed <Time at={placed_at} inSentence />
          </p>
          <p>{reason}</p>
          {run && (
            <p>
              It has <RunLink id={run}>a run</RunLink> all the same, which was started some other way.
            </p>
          )}
          {needs_catching_up && (
            <p>
              To handle it now, open its <TextLink to="/workflows">workflow</TextLink> and choose “Run over a search”.
            </p>
          )}
        </Notice>
      ))}
    </Sheet>
  );
}

/** How each store's events arrive. */
export function Sources() {
  const { webhooks } = useSession();
  const feeds = useQuery(feedsQuery).data ?? [];
  const fed = feeds.filter(({ events }) => events !== null);
  return (
    <>
      {fed.map(({ shop, summary }) => (
        <p key={shop}>
          {feeds.length > 1 && `${shopName(shop)}: `}
          {summary}
        </p>
      ))}
      {fed.length > 0 && <p>What happens while a workflow is off is not fetched later.</p>}
      {(fed.length === 0 || fed.length < feeds.length) && (
        <p>
          Shopify sends only the topics that your store subscribes to. Each subscription needs a public HTTPS address
          that leads to <code>{webhooks}</code>.
        </p>
      )}
    </>
  );
}
