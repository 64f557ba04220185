// A step's retry settings, which the engine clamps and explains.

import { CalendarClock, Plus } from "lucide-react";
import { Fragment } from "react";
import type { RetryAdvice } from "../../../bindings";
import { Button, Notice, Segments, SegmentsField } from "../../../components";
import { NumberField } from "../forms/fields";
import { Notices, Remarks } from "../forms/findings";
import { findingsAt, useForm, useValue } from "../forms/form";

const setting = (name: string) => ["if_it_fails", name];

interface IfItFailsProps {
  advice: RetryAdvice | null | undefined;
  isFallback: boolean;
  writes: boolean;
  onAddFallback: () => void;
}

export function IfItFails({ advice, isFallback, writes, onAddFallback }: IfItFailsProps) {
  const [retry, setRetry] = useValue(setting("retry"));
  const [then, setThen] = useValue(setting("then"));
  const [fallback] = useValue(setting("fallback"));
  const [after, setAfter] = useValue(setting("fallback_after"));
  const { findings } = useForm();
  const isOff = retry === false;
  return (
    <>
      {isFallback ? (
        <Notice>A fallback step gets one try only.</Notice>
      ) : (
        <div className="stack tight">
          <Segments
            label="Retries"
            value={isOff ? "off" : "on"}
            options={{ on: "Retry automatically", off: "Do not retry" }}
            onChange={(choice) => setRetry(choice === "on")}
          />
          <div className="pair">
            <NumberField path={setting("extra_tries")} label="Extra tries" usual={3} disabled={isOff} />
            <NumberField path={setting("first_wait_seconds")} label="First wait (seconds)" usual={2} disabled={isOff} />
          </div>
          <p className="inline soft" role="status">
            <CalendarClock />
            {advice?.schedule}
          </p>
          <Notices path={["if_it_fails"]} />
        </div>
      )}
      <SegmentsField
        label="Once it has failed for good"
        value={then === "continue" ? "continue" : "stop"}
        options={{ stop: "Stop the run", continue: "Carry on" }}
        onChange={setThen}
      />
      <div className="field">
        <div>
          <Button icon={Plus} onClick={onAddFallback}>
            Add a fallback step
          </Button>
        </div>
        <span className="small faint">It runs once this step has failed for good, for example to email you.</span>
      </div>
      {writes && Array.isArray(fallback) && fallback.length > 0 && (
        <SegmentsField
          label="If this step may have gone through, its fallback"
          value={after === "review" || after === "failure" ? after : undefined}
          options={{ review: "Waits for the review", failure: "Runs at once" }}
          onChange={setAfter}
        >
          <span className="small faint">
            {after === "review"
              ? "It runs only once this step is known not to have happened."
              : "It runs at once. That suits a message, but a second payment or shipment could be one too many."}
          </span>
          <Remarks findings={findingsAt(findings, setting("fallback_after"))} />
        </SegmentsField>
      )}
      {advice && (
        <dl className="retry-rules">
          {advice.rules.map(({ label, value }) => (
            <Fragment key={label}>
              <dt className="field-label">{label}</dt>
              <dd className="soft">{value}</dd>
            </Fragment>
          ))}
        </dl>
      )}
    </>
  );
}
