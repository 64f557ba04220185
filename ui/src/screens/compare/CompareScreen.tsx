// Two runs side by side: their events, versions, steps and tries.

import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Comparison, Run, RowPair, StepRow } from "../../bindings";
import {
  ButtonLink,
  Loaded,
  originOf,
  RunLink,
  Screen,
  Sheet,
  StateIcon,
  stateOf,
  STATES,
  Tag,
  Time,
} from "../../components";
import { useAsking } from "../../engine";
import { itemName } from "../../lib/format";
import { Change } from "../workflow/Differences";
import { RunPicker } from "./RunPicker";
import "./compare.css";

export function CompareScreen() {
  const { left, right } = useSearch({ from: "/compare" });
  const navigate = useNavigate({ from: "/compare" });
  const another = right && (
    <ButtonLink to="/compare" search={{ left }}>
      Choose another run
    </ButtonLink>
  );
  return (
    <Screen parent={<Link to="/runs">Runs</Link>} title="Compare two runs" actions={another}>
      {right ? (
        <Compared left={left} right={right} />
      ) : (
        <RunPicker except={left} onPick={(right) => void navigate({ search: { left, right } })} />
      )}
    </Screen>
  );
}

function Compared({ left, right }: { left: string; right: string }) {
  const query = useAsking("compareRuns", left, right);
  return <Loaded query={query}>{(comparison) => <Table {...comparison} />}</Loaded>;
}

function Table({ left, right, event, version, steps, shortened }: Comparison) {
  return (
    <Sheet wide>
      <div className="card comparison">
        <table>
          <thead>
            <tr>
              <td />
              <Heading run={left} />
              <Heading run={right} />
            </tr>
          </thead>
          <Part title="Event" same={event.length === 0 && "The events are the same."}>
            {event.map(({ path, left, right }) => (
              <tr key={path}>
                <th scope="row">
                  <code>{path}</code>
                </th>
                {[left, right].map((value, side) => (
                  <td key={side}>{value === null ? <span className="faint">Not there</span> : <code>{value}</code>}</td>
                ))}
              </tr>
            ))}
          </Part>
          <Part title="Workflow" same={version.length === 0 && "Nothing differs in the workflow."}>
            {version.map((difference, index) => (
              <tr key={index}>
                <th scope="row">{difference.subject}</th>
                <td colSpan={2}>
                  <Change {...difference} />
                </td>
              </tr>
            ))}
          </Part>
          <Part
            title={shortened ? "The first steps that differ" : "Steps"}
            same={steps.length === 0 && "No step differs."}
          >
            {steps.map((pair, index) => (
              <StepPair key={index} {...pair} />
            ))}
          </Part>
        </table>
      </div>
    </Sheet>
  );
}

function Heading({ run }: { run: Run }) {
  return (
    <th scope="col">
      <span className="inline">
        <StateIcon state={stateOf(run)} />
        <RunLink id={run.id}>{run.subject}</RunLink>
      </span>
      <p>{run.summary}</p>
      <span className="small faint">
        {run.workflow_name} v{run.version} · {originOf(run)} · <Time at={run.created_at} />
      </span>
    </th>
  );
}

/** `same` is what to say instead of the rows, if there are none. */
function Part({ title, same, children }: { title: string; same: string | false; children: ReactNode }) {
  return (
    <tbody>
      <tr className="comparison-part">
        <th scope="rowgroup" className="caption">
          {title}
        </th>
        <td colSpan={2} className="small faint">
          {same}
        </td>
      </tr>
      {children}
    </tbody>
  );
}

function StepPair({ left, right, differs }: RowPair) {
  const { title, item } = (left ?? right) as StepRow;
  return (
    <tr>
      <th scope="row">
        <span className="inline wrap">
          {title}
          {item.length > 0 && <span className="small faint">{itemName(item)}</span>}
          {differs && <Tag tone="busy">Differs</Tag>}
        </span>
      </th>
      <Outcome row={left} />
      <Outcome row={right} />
    </tr>
  );
}

function Outcome({ row }: { row: StepRow | null }) {
  if (!row) return <td className="faint">Not in this run</td>;
  return (
    <td>
      <span className="inline">
        <StateIcon state={row.status} />
        {row.summary}
      </span>
      <ul className="small soft comparison-tries">
        {row.tries.length === 0 && row.error && <li>{row.error}</li>}
        {row.tries.map(
          (made) =>
            made.class && (
              <li key={made.number}>
                Try {made.number} · {STATES[made.class].label} · {made.error}
              </li>
            ),
        )}
      </ul>
    </td>
  );
}
