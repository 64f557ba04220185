// The events that came from Shopify or another system, each with what became of it.

import { useNavigate, useSearch } from "@tanstack/react-router";
import { Inbox } from "lucide-react";
import type { Delivery, DeliveryOutcome } from "../../bindings";
import { Empty, entries, type Options, RunLink, Screen, StateIcon, stateOf, Tag, TimeCell } from "../../components";
import { FilterMenu, ListSearch, LiveList } from "../../components/list";
import { usePages } from "../../engine";
import { topicName } from "../../lib/format";
import { NotDelivered, Sources } from "./NotDelivered";
import "./deliveries.css";

const OUTCOMES: Options<DeliveryOutcome> = {
  started: "Started a run",
  duplicate: "Duplicate",
  no_workflow: "No workflow",
  refused: "Refused",
};
const RUNS_SHOWN = 2;
export const DELIVERY_OUTCOMES = entries(OUTCOMES).map(([outcome]) => outcome);

export function DeliveriesScreen() {
  const search = useSearch({ from: "/deliveries" });
  const navigate = useNavigate({ from: "/deliveries" });
  const filter = { q: search.q?.trim() || null, outcome: search.outcome ?? null };
  const deliveries = usePages("quickDeliveries", filter);
  return (
    <Screen
      title="Events received"
      actions={
        <>
          <FilterMenu
            label="Outcome"
            chosen={search.outcome && OUTCOMES[search.outcome]}
            options={OUTCOMES}
            onChange={(outcome) => void navigate({ search: { ...search, outcome } })}
          />
          <ListSearch
            placeholder="Order, id, email, SKU or topic"
            value={search.q}
            onSearch={(q) => void navigate({ search: { ...search, q }, replace: search.q !== undefined })}
          />
        </>
      }
    >
      <LiveList
        key={JSON.stringify(filter)}
        pages={deliveries}
        isSearch
        className="deliveries"
        keyOf={(delivery) => delivery.id}
        head={["About", ["Topic", "when-wide"], ["From", "when-wide"], "What came of it", ["Received", "end"]]}
        empty={
          filter.outcome ? (
            <Empty icon={Inbox} title="No event with this outcome matches">
              <p>Choose another outcome above, or none.</p>
            </Empty>
          ) : filter.q ? (
            <NotDelivered search={filter.q} />
          ) : (
            <Empty icon={Inbox} title="No event has arrived yet">
              <Sources />
            </Empty>
          )
        }
      >
        {(delivery) => <DeliveryCells delivery={delivery} />}
      </LiveList>
    </Screen>
  );
}

function DeliveryCells({ delivery }: { delivery: Delivery }) {
  const { subject, duplicate, refusal, note, runs, topic, shop } = delivery;
  // Linked runs show as their newest, and a failure is never among those that there is no room for.
  const newest = runs.filter(({ next_run }) => !runs.some(({ id }) => id === next_run));
  const shown = newest
    .toSorted((a, b) => Number(b.status === "failed") - Number(a.status === "failed"))
    .slice(0, RUNS_SHOWN);
  const [opens] = shown;
  return (
    <>
      <span className="two-lines">
        {opens ? (
          <RunLink id={opens.id} className="clip" data-row>
            {subject}
          </RunLink>
        ) : (
          <strong className="clip">{subject}</strong>
        )}
        <span className="clip small faint when-narrow">{topicName(topic)}</span>
      </span>
      <code className="clip soft when-wide" title={topic}>
        {topicName(topic)}
      </code>
      <span className="clip soft when-wide">{shop || "Another system"}</span>
      <span className="inline delivery-runs">
        {duplicate && <Tag>Duplicate</Tag>}
        {refusal && <Tag tone="bad">Refused</Tag>}
        {runs.length === 0 && (
          <span className="delivery-reason clamp soft" title={refusal ?? note ?? undefined}>
            {refusal ?? note ?? "Nothing ran: no workflow was on for this topic"}
          </span>
        )}
        {shown.map((run) => (
          <RunLink key={run.id} id={run.id} className="link inline">
            <StateIcon state={stateOf(run)} />
            <span className="clip" title={`${run.workflow_name}: ${run.summary}`}>
              {run.workflow_name}
            </span>
          </RunLink>
        ))}
        {newest.length > shown.length && <span className="small faint figures">+{newest.length - shown.length}</span>}
      </span>
      <TimeCell className="end soft" at={delivery.received_at} />
    </>
  );
}
