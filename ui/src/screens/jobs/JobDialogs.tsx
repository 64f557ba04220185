// The questions before a job is canceled, or its failed items are retried.

import { useState } from "react";
import { commands, type Job } from "../../bindings";
import { Confirm, Dialog, Loaded } from "../../components";
import { useAskingOnce, useStart } from "../../engine";
import { count } from "../../lib/format";
import { BatchSize } from "./BatchSize";
import { Split } from "./Split";

export function CancelDialog({ job: { id, kind } }: { job: Job }) {
  const words =
    kind === "cancel"
      ? {
          title: "Stop canceling?",
          description: "The runs that it has not reached go on. Those that it has canceled stay canceled.",
          action: "Stop canceling",
        }
      : {
          title: "Cancel this job?",
          description: "It starts no more runs. Those that it has started are not undone.",
          action: "Cancel the job",
        };
  return <Confirm {...words} danger onConfirm={() => commands.cancelJob(id)} />;
}

export function RetryFailedDialog({ job }: { job: Job }) {
  const [batchSize, setBatchSize] = useState<number | null>(job.batch_size);
  const start = useStart("/jobs/$id", (key) => commands.retryFailed(job.id, { batch_size: batchSize }, key));
  const plan = useAskingOnce("retryFailedPlan", job.id);
  const safe = plan.data?.safe ?? 0;
  return (
    <Dialog
      title="Retry failed batches"
      description="A new job resumes just the items that failed. Smaller batches are gentler on a service that could not keep up."
      action={safe ? `Retry ${count(safe, "item")}` : "Retry"}
      disabled={safe === 0}
      mutation={start}
      aside={<BatchSize value={batchSize} onChange={setBatchSize} />}
    >
      <Loaded query={plan}>{(split) => <Split plan={split} mode="resume" />}</Loaded>
    </Dialog>
  );
}
