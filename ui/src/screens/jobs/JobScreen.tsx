// A job's page: its progress, its items, and the buttons that steer it.

import { useMutation } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { Ban, Pause, Play, RotateCw } from "lucide-react";
import { commands, type Job } from "../../bindings";
import { Button, DialogButton, Headline, Loaded, Refusal, Screen, STATES, TextLink, TimeCell } from "../../components";
import { May, useAsking } from "../../engine";
import { took } from "../../lib/format";
import { CancelDialog, RetryFailedDialog } from "./JobDialogs";
import { JobItems } from "./JobItems";
import { jobState, Progress, stillFailed, tally } from "./Progress";

export function JobScreen() {
  const { id } = useParams({ from: "/jobs/$id" });
  const query = useAsking("job", id);
  const steer = useMutation({ mutationFn: (command: (id: string) => Promise<Job>) => command(id) });
  const job = query.data;
  return (
    <Screen
      parent={<Link to="/jobs">Jobs</Link>}
      title={job?.title ?? ""}
      actions={
        <May as="support">
          {job?.status === "running" && (
            <Button icon={Pause} onClick={() => steer.mutate(commands.pauseJob)}>
              Pause
            </Button>
          )}
          {job?.status === "paused" && (
            <Button look="primary" icon={Play} onClick={() => steer.mutate(commands.continueJob)}>
              Continue
            </Button>
          )}
          {job?.ended_at === null && (
            <DialogButton icon={Ban} dialog={<CancelDialog job={job} />}>
              {job.kind === "cancel" ? "Stop canceling" : "Cancel job"}
            </DialogButton>
          )}
          {job?.ended_at && job.kind !== "cancel" && stillFailed(job) > 0 && (
            <DialogButton look="primary" icon={RotateCw} hotkey="r" dialog={<RetryFailedDialog job={job} />}>
              Retry failed batches
            </DialogButton>
          )}
        </May>
      }
    >
      <Loaded query={query}>
        {(loaded) => (
          <>
            <div className="job-summary stack">
              <Heading job={loaded} />
              <Progress job={loaded} />
              <Refusal error={steer.error} />
            </div>
            <JobItems job={loaded} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function Heading({ job }: { job: Job }) {
  const lasted = took({ started_at: job.created_at, ended_at: job.ended_at });
  return (
    <Headline state={jobState(job)} words={`${STATES[job.status].label}: ${tally(job)}`}>
      <TimeCell at={job.created_at} />
      {job.started_by && <span>by {job.started_by}</span>}
      {lasted && <span>{lasted}</span>}
      <span>
        Batch {job.batch} of {job.batches}, up to {job.batch_size} in each
      </span>
      {job.retries_job && (
        <span>
          <TextLink to="/jobs/$id" params={{ id: job.retries_job }}>
            Retries an earlier job
          </TextLink>
        </span>
      )}
    </Headline>
  );
}
