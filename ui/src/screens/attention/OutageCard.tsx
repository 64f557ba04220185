// One outage: who is down, what that holds up, and how far Reprise has caught up since it is back.

import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CloudCheck, CloudOff, RotateCw } from "lucide-react";
import { type Cause, commands, type Outage } from "../../bindings";
import { Button, ButtonLink, Countdown, Meter, Refusal, Tile, Time } from "../../components";
import { May } from "../../engine";
import { breakdown, someOf } from "../../lib/format";
import { CauseSummary } from "./CauseCard";
import { ChangedRecords } from "./ChangedRecords";

const SUBJECTS_NAMED = 3;

export function OutageCard({ outage, causes }: { outage: Outage; causes: Cause[] }) {
  const { id, label, since, back_at, error, heals, next_look_at, counts, first } = outage;
  const { total, held, failed, done, set_aside, dropped } = counts;
  const tryNow = useMutation({ mutationFn: () => commands.tryOutageNow(id) });
  const runs = { to: "/runs", search: { outage: id } } as const;

  return (
    <section className="card cause" aria-label={`Outage of ${label}`}>
      <Link {...runs} className="cause-head outage-head inline hoverable" data-row>
        <Tile icon={back_at ? CloudCheck : CloudOff} data-tone={back_at ? "good" : "bad"} />
        <span className="grow stack">
          <h2>
            {label} is {back_at ? "back" : "down"}
          </h2>
          {!back_at && error && <span className="clamp soft">{error}</span>}
          <span className="small faint">
            {back_at ? (
              <>
                It was down from <Time at={since} inSentence /> until <Time at={back_at} inSentence />
              </>
            ) : (
              <>
                Since <Time at={since} inSentence />
              </>
            )}
          </span>
          {first.length > 0 && <span className="clip small faint">{someOf(first, SUBJECTS_NAMED, total)}</span>}
          {back_at && (
            <Meter
              label="Events caught up on"
              total={total}
              parts={[
                ["good", done],
                ["doubt", set_aside],
                ["plain", dropped],
              ]}
            />
          )}
        </span>
        <span className="cause-total two-lines end">
          <span className="headline figures">{total.toLocaleString()}</span>
          <span className="small faint">{total === 1 ? "event" : "events"}</span>
        </span>
      </Link>
      <div className="cause-foot inline wrap">
        <span className="grow inline wrap">
          <strong>
            {breakdown({
              done,
              [back_at ? "still to go" : "held"]: held,
              failed,
              "set aside": set_aside,
              "canceled or dismissed": dropped,
            })}
          </strong>
          <span className="small soft">
            <Outlook {...outage} />
          </span>
        </span>
        <ButtonLink {...runs} className="button quiet">
          Its runs
        </ButtonLink>
        {heals && next_look_at && (
          <May as="support">
            <Button icon={RotateCw} mutation={tryNow}>
              Try now
            </Button>
          </May>
        )}
      </div>
      <Refusal error={tryNow.error} />
      {causes
        // The changed ones are listed below, and those on their way are counted above.
        .filter(({ counts }) => counts.total > (counts.changed_since ?? 0) + counts.in_progress)
        .map((cause) => (
          <div key={cause.id} className="outage-cause">
            <CauseSummary cause={cause} inOutage />
          </div>
        ))}
      <ChangedRecords causes={causes} />
    </section>
  );
}

/** What happens next, without anyone doing anything. */
function Outlook({ back_at, heals, next_look_at, counts }: Outage) {
  if (back_at) return counts.held > 0 && "Reprise is catching up, at the pace that it takes.";
  if (!heals) return "No workflow holds its runs for it, so retry them once it is back.";
  if (!next_look_at) return "One run goes through as a trial.";
  return (
    <>
      Reprise looks again <Countdown to={next_look_at} />, and catches up by itself.
    </>
  );
}
