// One run, as a row of the list.

import { CornerDownRight } from "lucide-react";
import type { Run } from "../../bindings";
import { Badge, originOf, RunLink, StateIcon, stateOf, Tag, TimeCell } from "../../components";
import { shopName, took } from "../../lib/format";

export function RunCells({ run, withShop }: { run: Run; withShop: boolean }) {
  const shop = run.shop && shopName(run.shop);
  return (
    <>
      <StateIcon state={stateOf(run)} />
      <span className="two-lines">
        <RunLink id={run.id} className="clip" data-row>
          {run.subject}
        </RunLink>
        {withShop && <span className="clip small faint when-narrow">{shop}</span>}
      </span>
      {withShop && <span className="clip soft when-wide">{shop}</span>}
      <span className="inline">
        <span className="clip soft">{run.workflow_name}</span>
        {run.origin.run && (
          <span className="when-wide">
            <Tag>{originOf(run)}</Tag>
          </span>
        )}
      </span>
      <span className="inline run-outcome">
        <span className="clip">{run.summary}</span>
        {!run.set_aside && run.failure?.class && run.failure.class !== "not_executed" && (
          <Badge state={run.failure.class} />
        )}
        {run.failure && <span className="clip grow faint when-wide">{run.failure.message}</span>}
        {run.next_run && (
          <RunLink id={run.next_run} className="link small inline run-next">
            <CornerDownRight />
            Next run
          </RunLink>
        )}
      </span>
      <TimeCell className="end soft" at={run.created_at} />
      <span className="end faint figures when-wide">{took(run)}</span>
    </>
  );
}
