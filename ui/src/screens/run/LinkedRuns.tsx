// The runs that this one is tied to: its chain, the run that started it, and those it started.

import { ChevronRight } from "lucide-react";
import type { Run, RunOverview } from "../../bindings";
import { originOf, RunLink, StateIcon, stateOf, TimeCell } from "../../components";

export function LinkedRuns({ overview: { run, chain, parent, children } }: { overview: RunOverview }) {
  const place = chain.findIndex(({ id }) => id === run.id);
  const keys = new Map([
    [chain[place - 1]?.id, "["],
    [chain[place + 1]?.id, "]"],
  ]);
  const inChain = (run: Run, index: number) => (index === 0 ? "First run" : originOf(run));
  const byWorkflow = (run: Run) => run.workflow_name;
  return (
    <>
      {chain.length > 1 && <RunRow label="Runs of this event" runs={chain} name={inChain} keys={keys} />}
      {parent && <RunRow label="Started by" runs={[parent]} name={byWorkflow} />}
      {children.length > 0 && <RunRow label="It started" runs={children} name={byWorkflow} />}
    </>
  );
}

interface RunRowProps {
  label: string;
  runs: Run[];
  name: (run: Run, index: number) => string;
  /** Set on a chain: the keys that step to the run before and the run after. */
  keys?: Map<string | undefined, string>;
}

function RunRow({ label, runs, name, keys }: RunRowProps) {
  return (
    <nav className="inline wrap linked-runs" aria-label={label}>
      <span className="caption">{label}</span>
      {runs.map((run, index) => (
        <span key={run.id} className="inline faint">
          {keys && index > 0 && <ChevronRight />}
          <RunLink id={run.id} className="button" data-key={keys?.get(run.id)}>
            <StateIcon state={stateOf(run)} />
            {name(run, index)}
            <TimeCell className="small faint" at={run.created_at} clockOnly />
          </RunLink>
        </span>
      ))}
    </nav>
  );
}
