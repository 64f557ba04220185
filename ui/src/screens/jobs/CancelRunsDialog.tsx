// Cancels the chosen runs, or all that match, as a job.

import { useState } from "react";
import { type CancelPlan, commands, type RunFilter } from "../../bindings";
import { Dialog, Figures, Loaded, Notice } from "../../components";
import { useAskingOnce, useStart } from "../../engine";
import { count } from "../../lib/format";

interface CancelRunsDialogProps {
  /** The chosen runs. With none, the filter decides. */
  runs?: string[];
  filter: RunFilter;
  title?: string;
  description?: string;
}

export function CancelRunsDialog({ runs = [], filter, title = "Cancel runs", description }: CancelRunsDialogProps) {
  // Runs that are made while the dialog is open were not in its figures, so they stay out of the job.
  const [openedAt] = useState(() => new Date().toISOString());
  const job = runs.length
    ? { runs, filter: null }
    : { runs: null, filter: { ...filter, until: filter.until ?? openedAt } };
  const plan = useAskingOnce("cancelPlan", job);
  const start = useStart("/jobs/$id", (key) => commands.startCancelJob(job, key));
  const total = plan.data ? unfinished(plan.data) : 0;
  const which = runs.length
    ? `For the ${count(runs.length, "run")} that you chose. Those that have ended are left out.`
    : "For all runs that match the list's filters and search, and have not ended.";
  return (
    <Dialog
      title={title}
      description={description ?? which}
      action={total ? `Cancel ${count(total, "run")}` : undefined}
      leave={total ? (total === 1 ? "Keep it" : "Keep them") : undefined}
      danger
      mutation={start}
    >
      <Loaded query={plan}>
        {({ queued, waiting, running }) =>
          total === 0 ? (
            <Notice>No run is queued, waiting or running here, so there is nothing to cancel.</Notice>
          ) : (
            <div className="stack tight">
              <Figures
                parts={[
                  ["queued", queued, "queued"],
                  ["waiting", waiting, "waiting"],
                  ["retrying", running, "running"],
                ]}
              />
              <p className="small faint">
                Their remaining steps are skipped. What they have already done is not undone.
              </p>
            </div>
          )
        }
      </Loaded>
    </Dialog>
  );
}

export function unfinished({ queued, waiting, running }: CancelPlan): number {
  return queued + waiting + running;
}
