// One cause: what failed and how often, whether the other side is back, and the button that puts it right.

import { Link } from "@tanstack/react-router";
import { CircleCheck, RotateCw } from "lucide-react";
import { type Cause, commands } from "../../bindings";
import { Badge, Button, ButtonLink, DialogButton, Refusal, Tag, Time } from "../../components";
import { ALL_RUNS, May, useStart } from "../../engine";
import { breakdown, count } from "../../lib/format";
import { DismissDialog } from "./DismissDialog";

export function CauseCard({ cause }: { cause: Cause }) {
  const { id, latest, step_title, message, counts, recovered, first_at, last_at } = cause;
  const target =
    counts.total === 1
      ? ({ to: "/runs/$id", params: { id: latest.id } } as const)
      : ({ to: "/runs", search: { cause: id } } as const);
  const filter = { ...ALL_RUNS, cause: id };
  // The original versions are offered once nothing is left that the latest can take.
  const onOriginal = counts.safe === 0;
  const safe = onOriginal ? (counts.safe_on_original ?? 0) : counts.safe;
  const job = { filter, mode: null, runs: null, steps: null, batch_size: null };
  const retry = useStart("/jobs/$id", (key) =>
    commands.startRetryJob({ ...job, version: onOriginal ? "original" : "latest" }, key),
  );
  const isPermanent = latest.failure?.class === "permanent";
  return (
    <li className="card cause">
      <Link {...target} className="cause-head inline hoverable" data-row>
        <span className="grow stack">
          <span className="inline">
            <h3 className="clip">{step_title ?? (latest.failure ? latest.summary : "An answer was corrected")}</h3>
            <span className="clip faint">{latest.workflow_name}</span>
            {latest.failure?.class && <Badge state={latest.failure.class} />}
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
        <Sparkline counts={cause.sparkline} />
        <span className="cause-total two-lines end">
          <span className="headline figures">{counts.total.toLocaleString()}</span>
          <span className="small faint">{counts.total === 1 ? "event" : "events"}</span>
        </span>
      </Link>
      <div className="cause-foot inline wrap">
        <span className="grow inline wrap">
          <strong>{split(cause)}</strong>
          {isPermanent && safe > 0 && (
            <span className="small soft">Put the cause right first, or a retry fails the same way.</span>
          )}
          {counts.fallback_owed > 0 && (
            <Tag tone="doubt">{`Fallback owed for ${count(counts.fallback_owed, "event")}`}</Tag>
          )}
          {recovered && (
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
    </li>
  );
}

/** "212 safe to retry · 3 need review". */
function split({ counts }: Cause): string {
  return breakdown({
    "safe to retry": counts.safe,
    "safe on the original version only": counts.safe_on_original,
    "would do something twice": counts.would_repeat,
    "waiting for a value": counts.needs_answer,
    [counts.needs_review === 1 ? "needs review" : "need review"]: counts.needs_review,
    "still going": counts.in_progress,
    "with an event retry to come": counts.event_retry_pending,
  });
}

function Sparkline({ counts }: { counts: number[] }) {
  const most = Math.max(1, ...counts);
  const words = "Failures from the first until now";
  return (
    <span className="sparkline" data-tone="bad" role="img" aria-label={words} title={words}>
      {counts.map((number, index) => (
        <span key={index} data-empty={number === 0} style={{ height: `${(number / most) * 100}%` }} />
      ))}
    </span>
  );
}
