// How a draft would have treated past events.

import { ChevronRight, LoaderCircle } from "lucide-react";
import { useState } from "react";
import type { Backtest, BacktestFinding, DifferentEvent } from "../../../bindings";
import { Button, Meter, Notice, Refusal, TextButton, Time, type Tone, useDialog } from "../../../components";
import { count } from "../../../lib/format";
import { ReachChoice } from "./ReachChoice";
import { SidesDialog } from "./SidesDialog";
import type { Backtesting } from "./useBacktest";
import "./backtest.css";

const EVENTS_AT_FIRST = 5;

export function BacktestSection({ backtest, isFirst }: { backtest: Backtesting; isFirst: boolean }) {
  const { id, file, reach, found, error } = backtest;
  const sides = useDialog((event: string) => <SidesDialog id={id} request={{ file, event, search: reach.search }} />);
  return (
    <section className="stack tight backtest" aria-busy={backtest.isGoing}>
      <ReachChoice searchable={found?.searchable} onChoose={backtest.choose}>
        <h3 className="grow">On past events</h3>
      </ReachChoice>
      {found && (
        <Notice tone={toneOf(backtest, found, isFirst)}>
          <strong>{found.summary}</strong>
        </Notice>
      )}
      <Refusal error={error} />
      {!backtest.isOver && <Progress backtest={backtest} />}
      {found && found.findings.length > 0 && (
        <div className="card divided">
          {found.findings.map((finding) => (
            <Finding key={finding.id} finding={finding} events={found.events} onOpen={sides.open} />
          ))}
        </div>
      )}
      {found?.gaps.map(({ id, words }) => (
        <p key={id} className="small faint">
          {words}.
        </p>
      ))}
      {sides.shown}
    </section>
  );
}

/** Green only when all were tried, and none differs. */
function toneOf({ isOver }: Backtesting, { total, different, unclear, gaps }: Backtest, isFirst: boolean): Tone {
  if (unclear > 0 || (different > 0 && !isFirst)) return "doubt";
  const isWhole = isOver && total > 0 && gaps.every(({ kind }) => kind !== "other_trigger");
  return isWhole && !isFirst ? "good" : "plain";
}

function Progress({ backtest: { found, error, isGoing, stop, goOn } }: { backtest: Backtesting }) {
  const { total = 0, planned = 0 } = found ?? {};
  const soFar = found ? `${total.toLocaleString()} of ${count(planned, "event")}` : "";
  return (
    <div className="inline">
      {isGoing && <LoaderCircle className="spin faint" />}
      <span className="soft figures">
        {isGoing
          ? soFar
            ? `Tried ${soFar}`
            : "Trying it. Nothing is sent."
          : soFar
            ? `Stopped at ${soFar}`
            : "Not tried"}
      </span>
      <div className="grow">{found && <Meter label="Events tried" total={planned} parts={[["busy", total]]} />}</div>
      <Button onClick={isGoing ? stop : goOn}>{isGoing ? "Stop" : error ? "Try again" : "Go on"}</Button>
    </div>
  );
}

interface FindingProps {
  finding: BacktestFinding;
  events: DifferentEvent[];
  onOpen: (event: string) => void;
}

function Finding({ finding, events, onOpen }: FindingProps) {
  const [showsAll, setShowsAll] = useState(false);
  const its = events.filter(({ findings }) => findings.includes(finding.id));
  const shown = showsAll ? its : its.slice(0, EVENTS_AT_FIRST);
  return (
    <details className="backtest-finding">
      <summary className="line hoverable">
        <ChevronRight className="faint" />
        <span className="grow">{finding.words}</span>
      </summary>
      <ul>
        {shown.map(({ id, subject, received_at }) => (
          <li key={id}>
            <button type="button" className="line" aria-haspopup="dialog" onClick={() => onOpen(id)}>
              <span className="link clip grow">{subject}</span>
              <span className="small faint">{received_at && <Time at={received_at} />}</span>
            </button>
          </li>
        ))}
        {shown.length < finding.events && (
          <li className="line">
            {shown.length < its.length ? (
              <TextButton onClick={() => setShowsAll(true)}>Show {its.length - shown.length} more</TextButton>
            ) : (
              <span className="small faint">These are the newest {its.length}.</span>
            )}
          </li>
        )}
      </ul>
    </details>
  );
}
