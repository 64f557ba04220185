// What a retry job would do with the events that it is given, by the engine's judgement.

import type { RetryMode, RetryPlan } from "../../bindings";
import { Figures, Notice, type State } from "../../components";
import { count } from "../../lib/format";
import { Unchecked } from "../record/Changes";

export function Split({ plan, mode }: { plan: RetryPlan; mode: RetryMode }) {
  if (plan.total === 0) return <Notice>No failed run matches, so there is nothing to retry.</Notice>;
  const { permanent = 0, safe_on_original = 0, changed_since = 0 } = plan;
  const other = plan.other - safe_on_original;
  const parts: [State, number, string][] = [
    ["succeeded", plan.safe, "safe to retry"],
    ["carried_over", plan.already_done, "already done"],
    ["uncertain", plan.needs_review, plan.needs_review === 1 ? "needs review" : "need review"],
  ];
  if (changed_since > 0) parts.splice(1, 0, ["set_aside", changed_since, "changed since"]);
  return (
    <div className="stack tight">
      <Figures parts={parts} />
      {changed_since > 0 && (
        <Notice tone="doubt">
          The order, customer or product of {count(changed_since, "event")} has changed since. The job does not send{" "}
          {changed_since === 1 ? "it" : "those"}: choose what to do under Needs attention.
        </Notice>
      )}
      <Unchecked unchecked={plan.unchecked} wentBy={plan.went_by} />
      {permanent > 0 && (
        <Notice tone="doubt">
          {count(permanent, "event")} failed in a way that does not pass by itself. Put the cause right first, or a
          retry fails the same way.
        </Notice>
      )}
      {safe_on_original > 0 && (
        <Notice>
          {count(safe_on_original, "event is", "events are")} safe on the original version only, because the latest
          changes a step that has run.
        </Notice>
      )}
      {plan.would_repeat > 0 && (
        <Notice tone="doubt">
          In {count(plan.would_repeat, "run")}, something that already happened would happen a second time.{" "}
          {mode === "again"
            ? "The job runs those again too."
            : "The job leaves those alone: open each one, and Resume says what."}
        </Notice>
      )}
      {plan.already_done + plan.needs_review + other > 0 && (
        <p className="small faint">
          The job skips what is done or needs review
          {other > 0 &&
            `, and ${count(other, "event")} dismissed, still going, waiting for a value or not possible with these choices`}
          .
        </p>
      )}
    </div>
  );
}
