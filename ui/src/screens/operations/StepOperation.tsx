// The once-only operation behind a step, with its history.

import { ShieldCheck } from "lucide-react";
import type { Operation, Recovery } from "../../bindings";
import { Badge, RunLink, StateIcon, TimeCell } from "../../components";
import { firstPage, useAsking } from "../../engine";

export const RECOVERIES: Record<Recovery, string> = {
  repeat: "Settled by a safe repeat",
  lookup: "Settled by a lookup",
  review: "Settled by review",
};

export function StepOperation({ operationKey, run }: { operationKey: string; run: string }) {
  const revisions = useAsking("operations", { key: operationKey, q: null }, firstPage(null)).data?.items;
  return revisions?.map((operation) => <OperationCard key={operation.revision} operation={operation} run={run} />);
}

function OperationCard({ operation, run }: { operation: Operation; run: string }) {
  const { key, revision, state, evidence, recovery, history } = operation;
  return (
    <section className="card divided">
      <div className="line wrap">
        <ShieldCheck className="faint" />
        <h3>Only once{revision > 1 && `, revision ${revision}`}</h3>
        <Badge state={state} />
        <span className="soft grow">
          {[evidence && `Record ${evidence}`, recovery && RECOVERIES[recovery]].filter(Boolean).join(" · ")}
        </span>
        {state === "completed" && operation.run !== run && (
          <RunLink id={operation.run}>Open the run that completed it</RunLink>
        )}
      </div>
      <div className="operation-history small">
        <code className="faint">{key}</code>
        <ol>
          {history.map((entry, index) => (
            <li key={index} className="inline">
              <StateIcon state={entry.state} />
              <TimeCell className="faint" at={entry.at} />
              <span className="soft grow">{entry.note}</span>
              {entry.run !== run && <RunLink id={entry.run}>Its run</RunLink>}
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}
