// How far a job has come.

import type { Job } from "../../bindings";
import { Meter, type State } from "../../components";
import { breakdown } from "../../lib/format";

/** Its failed items that no later run has put right. */
export function stillFailed({ counts, put_right = 0 }: Job): number {
  return counts.failed - put_right;
}

export function Progress({ job }: { job: Job }) {
  const { total, succeeded, failed, skipped } = job.counts;
  const done = succeeded + failed - stillFailed(job);
  return (
    <Meter
      label="Items handled"
      total={total}
      parts={[
        ["good", done],
        ["bad", stillFailed(job)],
        ["plain", skipped],
      ]}
    />
  );
}

/** "47 succeeded · 1 put right · 2 failed". */
export function tally(job: Job): string {
  const { total, succeeded, failed, skipped } = job.counts;
  const left = total - succeeded - failed - skipped;
  return breakdown({
    [job.kind === "cancel" ? "canceled" : "succeeded"]: succeeded,
    "put right": job.put_right ?? 0,
    failed: stillFailed(job),
    skipped,
    left,
  });
}

/** A job that has finished looks like its items' outcome. */
export function jobState(job: Job): State {
  if (job.status !== "finished") return job.status;
  return stillFailed(job) > 0 ? "failed" : job.counts.skipped === 0 ? "succeeded" : "finished";
}
