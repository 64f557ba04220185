// A record's events in order, each with what the workflows made of it.

import type { StoryLine } from "../../bindings";
import { ButtonLink, DialogButton, RunLink, StateIcon, stateOf, TimeCell } from "../../components";
import { May } from "../../engine";
import { DismissDialog } from "../attention/DismissDialog";

export function StoryLines({ lines }: { lines: StoryLine[] }) {
  if (lines.length === 0) return null;
  return (
    <ol className="card story">
      {lines.map((line, index) => (
        <Line key={index} {...line} />
      ))}
    </ol>
  );
}

function Line({ at, happening, run, outcome, needs_attention }: StoryLine) {
  return (
    <li data-continues={happening === null}>
      <span className={run || outcome ? "two-lines" : "two-lines story-alone"}>
        {" "}
        {happening !== null && (
          <>
            <strong>{happening}</strong>
            <TimeCell className="small faint" at={at} />
          </>
        )}
      </span>
      {run && <StateIcon state={stateOf(run)} />}
      {(run || outcome) && (
        <span className="two-lines story-outcome">
          {run && (
            <RunLink id={run.id} className="story-run" data-row>
              {run.workflow_name}
            </RunLink>
          )}
          <span className="soft">{outcome}</span>
        </span>
      )}
      {run && needs_attention && (
        <span className="inline">
          <May as="support">
            <DialogButton look="quiet" dialog={<DismissDialog events={1} which={{ runs: [run.id] }} />}>
              Dismiss
            </DialogButton>
          </May>
          <ButtonLink to="/runs/$id" params={{ id: run.id }}>
            Open the run
          </ButtonLink>
        </span>
      )}
    </li>
  );
}
