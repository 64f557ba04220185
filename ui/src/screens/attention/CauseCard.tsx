// One cause: what failed and how often, whether the other side is back, and the button that puts it right.

import { Link } from "@tanstack/react-router";
import { CircleCheck, RotateCw } from "lucide-react";
import { type Cause, commands } from "../../bindings";
import { Badge, Button, ButtonLink, DialogButton, Refusal, Tag, Time, type Tone } from "../../components";
import { ALL_RUNS, May, USUAL_RETRY, useStart } from "../../engine";
import { breakdown, count } from "../../lib/format";
import { ChangedRecords } from "./ChangedRecords";
import { DismissDialog } from "./DismissDialog";

export function CauseCard({ cause }: { cause: Cause }) {
  return (
    <li className="card cause">
      <CauseSummary cause={cause} />
      <ChangedRecords causes={[cause]} />
    </li>
  );
}

/** Inside an outage's card it is one line, as the card has said what is wrong. */
export function CauseSummary({ cause, inOutage }: { cause: Cause; inOutage?: boolean }) {
  const { id, latest, message, counts, recovered, last_at } = cause;
  const target =
    counts.total === 1
      ? ({ to: "/runs/$id", params: { id: latest.id } } as const)
      : ({ to: "/runs", search: { cause: id } } as const);
  const filter = { ...ALL_RUNS, cause: id };
  // The original versions are offered once nothing is left that the latest can take.
  const onOriginal = counts.safe === 0;
  const safe = onOriginal ? (counts.safe_on_original ?? 0) : counts.safe;

  const retry = useStart("/jobs/$id", (key) =>
    commands.startRetryJob({ ...USUAL_RETRY, filter, version: onOriginal ? "original" : "latest" }, key),
  );
  const isPermanent = latest.failure?.class === "permanent" && !latest.set_aside;
  return (
    <>
      {!inOutage && (
        <Link {...target} className="cause-head inline hoverable" data-row>
          <Heading cause={cause} />
        </Link>
      )}
      <div className="cause-foot inline wrap">
        <span className="grow inline wrap">
          {inOutage && (
            <Link {...target} className="clip outage-cause-name" title={message} data-row>
              <strong>{titleOf(cause)}</strong> <span className="faint">{latest.workflow_name}</span>
            </Link>
          )}
          {inOutage ? <span className="soft">{split(cause)}</span> : <strong>{split(cause)}</strong>}
          {isPermanent && safe > 0 && (
            <span className="small soft">Put the cause right first, or a retry fails the same way.</span>
          )}
          {counts.fallback_owed > 0 && (
            <Tag tone="doubt">{`Fallback owed for ${count(counts.fallback_owed, "event")}`}</Tag>
          )}
          {recovered && !inOutage && (
            <span className="inline small toned cause-back" data-tone="good">
              <CircleCheck />
              <span>
                {recovered.destination} has answered normally since <Time at={recovered.since} clockOnly />
              </span>
            </span>
          )}
        </span>
        <May as="support">
          <DialogButton
            look="quiet"
            dialog={<DismissDialog events={counts.total} which={{ cause: id, until: last_at }} />}
          >
            Dismiss
          </DialogButton>
          {safe === 0 && counts.in_progress < counts.total && (
            <ButtonLink {...(counts.needs_review > 0 ? { to: "/reviews" } : target)}>
              {counts.needs_review > 0 ? "Review" : counts.total === 1 ? "Open the run" : "Open the runs"}
            </ButtonLink>
          )}
          {safe > 0 && (
            <Button look={recovered ? "primary" : undefined} icon={RotateCw} mutation={retry}>
              Retry {safe.toLocaleString()} {onOriginal ? "on the original version" : "safe"}
            </Button>
          )}
        </May>
      </div>
      <Refusal error={retry.error} />
    </>
  );
}

function titleOf({ step_title, latest }: Cause): string {
  return step_title ?? (latest.failure ? latest.summary : "An answer was corrected");
}

function Heading({ cause }: { cause: Cause }) {
  const { latest, message, counts, first_at, last_at } = cause;
  return (
    <>
      {" "}
      <span className="grow stack">
        <span className="inline">
          <h3 className="clip">{titleOf(cause)}</h3>
          <span className="clip faint">{latest.workflow_name}</span>
          {latest.set_aside ? (
            <Badge state="set_aside" />
          ) : (
            latest.failure?.class && <Badge state={latest.failure.class} />
          )}
        </span>
        <span className="clamp soft">{message}</span>
        <span className="small faint">
          {counts.total === 1 ? (
            <>{latest.subject} · </>
          ) : (
            <>
              First <Time at={first_at} inSentence /> · last{" "}
            </>
          )}
          <Time at={last_at} inSentence />
        </span>
      </span>
      <Sparkline counts={cause.sparkline} tone={latest.set_aside ? "doubt" : "bad"} />
      <span className="cause-total two-lines end">
        <span className="headline figures">{counts.total.toLocaleString()}</span>
        <span className="small faint">{counts.total === 1 ? "event" : "events"}</span>
      </span>
    </>
  );
}

/** "212 safe to retry · 3 need review". */
function split({ counts }: Cause): string {
  return breakdown({
    "safe to retry": counts.safe,
    "safe on the original version only": counts.safe_on_original,
    "changed since": counts.changed_since,
    "stopped in a loop": counts.in_a_loop,
    "would do something twice": counts.would_repeat,
    "waiting for a value": counts.needs_answer,
    [counts.needs_review === 1 ? "needs review" : "need review"]: counts.needs_review,
    "still going": counts.in_progress,
    "with an event retry to come": counts.event_retry_pending,
  });
}

function Sparkline({ counts, tone }: { counts: number[]; tone: Tone }) {
  const most = Math.max(1, ...counts);
  const words = "Failures from the first until now";
  return (
    <span className="sparkline" data-tone={tone} role="img" aria-label={words} title={words}>
      {counts.map((number, index) => (
        <span key={index} data-empty={number === 0} style={{ height: `${(number / most) * 100}%` }} />
      ))}
    </span>
  );
}
