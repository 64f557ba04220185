// "Retry failed events": the steps to resume, how many runs that is safe for, and the start of the job.

import { useState } from "react";
import { commands, type RetryJob, type RetryMode, type RunFilter, type VersionChoice } from "../../bindings";
import { Checkbox, Dialog, Loaded, Notice, SelectField } from "../../components";
import { useAskingOnce, useStart } from "../../engine";
import { count } from "../../lib/format";
import { useToggles } from "../../lib/hooks";
import { BatchSize } from "./BatchSize";
import { Split } from "./Split";

const MODES: Record<RetryMode, string> = { resume: "Resume: only what failed", again: "Run again: every step" };
const VERSIONS: Record<VersionChoice, string> = {
  latest: "The latest version",
  original: "Each run's original version",
};

interface RetryDialogProps {
  /** The chosen runs. With none, the filter decides. */
  runs: string[];
  filter: RunFilter;
}

export function RetryDialog({ runs, filter }: RetryDialogProps) {
  const [mode, setMode] = useState<RetryMode>("resume");
  const [version, setVersion] = useState<VersionChoice>("latest");
  const [batchSize, setBatchSize] = useState<number | null>(null);
  // Runs that fail while the dialog is open were not in its figures, so they stay out of the job.
  const [openedAt] = useState(() => new Date().toISOString());
  const toggled = useToggles<string>();

  // A cause also holds runs that were canceled after a failure, and Needs attention counts those.
  const status = filter.status ?? (filter.cause ? null : "failed");
  const whole: RetryJob = {
    mode,
    version,
    runs: runs.length ? runs : null,
    filter: runs.length ? null : { ...filter, status, until: filter.until ?? openedAt },
    steps: null,
    event: null,
    batch_size: null,
  };
  const offered = useAskingOnce("retryPlan", whole).data?.failed_steps ?? [];
  const steps = offered.map(({ step }) => step).filter((step) => (offered.length === 1) !== toggled.members.has(step));
  const choosing = mode === "resume" && offered.length > 0;
  const needsSteps = choosing && steps.length === 0;
  const job = choosing && !needsSteps && steps.length < offered.length ? { ...whole, steps } : whole;
  const plan = useAskingOnce("retryPlan", job);
  const start = useStart("/jobs/$id", (key) => commands.startRetryJob({ ...job, batch_size: batchSize }, key));
  const repeating = mode === "again" ? (plan.data?.would_repeat ?? 0) : 0;
  const started = needsSteps ? 0 : (plan.data?.safe ?? 0) + repeating;

  return (
    <Dialog
      title="Retry failed events"
      description={
        runs.length
          ? `For the ${count(runs.length, "run")} that you chose.`
          : "For all failed runs that match the list's filters and search."
      }
      action={started ? `Retry ${count(started, "event")}` : "Retry"}
      danger={repeating > 0}
      disabled={started === 0}
      mutation={start}
      aside={<BatchSize value={batchSize} onChange={setBatchSize} />}
    >
      <div className="pair">
        <SelectField label="How" value={mode} options={MODES} onChange={setMode} />
        <SelectField label="With" value={version} options={VERSIONS} onChange={setVersion} />
      </div>
      {choosing && (
        <section className="field">
          <h3 className="field-label">Failed steps to retry</h3>
          <div className="card divided">
            {offered.map(({ step, title, count: failures }) => (
              <Checkbox
                key={step}
                className="line"
                checked={steps.includes(step)}
                onChange={() => toggled.toggle(step)}
              >
                <span className="grow">{title}</span>
                <span className="faint">failed in {count(failures, "run")}</span>
              </Checkbox>
            ))}
          </div>
        </section>
      )}
      {needsSteps ? (
        <Notice>Choose at least one step, to see for how many events that is safe.</Notice>
      ) : (
        <Loaded query={plan}>{(split) => <Split plan={split} mode={mode} />}</Loaded>
      )}
    </Dialog>
  );
}
