// The top of a run's page: its outcome, and where it came from.

import type { RunOverview } from "../../bindings";
import { Countdown, Headline, originOf, RecordLink, stateOf, TextLink, TimeCell } from "../../components";
import { useShops } from "../../engine";
import { shopName, took, topicName } from "../../lib/format";

export function RunHeading({ overview: { run, deliveries } }: { overview: RunOverview }) {
  const severalShops = useShops().length > 1;
  return (
    <Headline state={stateOf(run)} words={run.summary}>
      {run.record && (
        <span>
          <RecordLink record={run.record}>{run.subject}</RecordLink>
        </span>
      )}
      <span>
        <TextLink to="/workflows/$id" params={{ id: run.workflow }}>
          {run.workflow_name}
        </TextLink>{" "}
        <TextLink
          to="/workflows/$id/versions/$version"
          params={{ id: run.workflow, version: `${run.version}` }}
          title={`What version ${run.version} did`}
        >
          v{run.version}
        </TextLink>
      </span>
      <TimeCell at={run.created_at} />
      {took(run) && <span>{took(run)}</span>}
      {run.status === "waiting" && !run.awaits && run.due_at && (
        <span>
          goes on <Countdown to={run.due_at} />
        </span>
      )}
      {run.origin.kind !== "webhook" && <span>{originOf(run)}</span>}
      {run.refreshed && <span>with newer data from Shopify</span>}
      {run.started_by && <span>by {run.started_by}</span>}
      {run.job && (
        <span>
          <TextLink to="/jobs/$id" params={{ id: run.job }}>
            Part of a job
          </TextLink>
        </span>
      )}
      {severalShops && run.shop && <span>{shopName(run.shop)}</span>}
      {run.topic && <span title={run.shop ?? undefined}>{topicName(run.topic)}</span>}
      {deliveries > 1 && <span>delivered {deliveries === 2 ? "twice" : `${deliveries} times`}</span>}
    </Headline>
  );
}
