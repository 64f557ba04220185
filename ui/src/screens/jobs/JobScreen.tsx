// A job's page: its progress, its items, and the buttons that steer it.

import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Ban, ListX, Pause, Play, RotateCw } from "lucide-react";
import { useState } from "react";
import { commands, type Job, type JobItemState } from "../../bindings";
import {
  Button,
  Confirm,
  Dialog,
  DialogButton,
  Empty,
  FilterMenu,
  LiveList,
  Loaded,
  Refusal,
  RunLink,
  Screen,
  StateIcon,
  stateOptions,
  STATES,
  TextLink,
  TimeCell,
} from "../../components";
import { asking, askingOnce, May, usePages, useStart } from "../../engine";
import { count, took } from "../../lib/format";
import { BatchSize } from "./BatchSize";
import { jobState, Progress, stillFailed, tally } from "./Progress";
import { Split } from "./Split";

export const ITEM_STATES: JobItemState[] = ["failed", "succeeded", "skipped", "running", "pending"];

export function JobScreen() {
  const { id } = useParams({ from: "/jobs/$id" });
  const query = useQuery(asking("job", id));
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
            <DialogButton icon={Ban} dialog={<CancelDialog id={id} />}>
              Cancel job
            </DialogButton>
          )}
          {job?.ended_at && stillFailed(job) > 0 && (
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
            <Items id={id} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function Heading({ job }: { job: Job }) {
  const lasted = took({ started_at: job.created_at, ended_at: job.ended_at });
  return (
    <div>
      <div className="inline headline">
        <StateIcon state={jobState(job)} />
        <h2>
          {STATES[job.status].label}: {tally(job)}
        </h2>
      </div>
      <div className="byline">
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
      </div>
    </div>
  );
}

function Items({ id }: { id: string }) {
  const { state } = useSearch({ from: "/jobs/$id" });
  const navigate = useNavigate({ from: "/jobs/$id" });
  const items = usePages("jobItems", id, { state: state ?? null });
  return (
    <>
      <div className="toolbar">
        <FilterMenu
          label="State"
          chosen={state && STATES[state].label}
          options={stateOptions(ITEM_STATES)}
          onChange={(state) => void navigate({ search: { state } })}
        />
        <Link to="/runs" search={{ job: id }} className="chip">
          Show in Runs
        </Link>
      </div>
      <LiveList
        key={state}
        pages={items}
        className="job-items"
        keyOf={(item) => `${item.number}`}
        head={["", "About", "Outcome", ["Item", "end"], ["Batch", "end"]]}
        empty={
          <Empty icon={ListX} title="No item is in this state">
            Choose another state above.
          </Empty>
        }
      >
        {(item) => (
          <>
            <StateIcon state={item.put_right_by ? "succeeded" : item.state} />
            {item.run ? (
              <RunLink id={item.run} className="clip" data-row>
                {item.subject}
              </RunLink>
            ) : (
              <span className="clip">{item.subject}</span>
            )}
            <span className="clip">
              {item.put_right_by ? (
                <>
                  Put right by <RunLink id={item.put_right_by}>a later run</RunLink>
                </>
              ) : (
                STATES[item.state].label
              )}
              {item.note && (
                <span className="faint">
                  {" "}
                  · {item.put_right_by && "at first: "}
                  {item.note}
                </span>
              )}
            </span>
            <span className="end faint figures">{item.number}</span>
            <span className="end faint figures">{item.batch}</span>
          </>
        )}
      </LiveList>
    </>
  );
}

function CancelDialog({ id }: { id: string }) {
  return (
    <Confirm
      title="Cancel this job?"
      description="It starts no more runs. Those that it has started are not undone."
      action="Cancel the job"
      danger
      onConfirm={() => commands.cancelJob(id)}
    />
  );
}

function RetryFailedDialog({ job }: { job: Job }) {
  const [batchSize, setBatchSize] = useState<number | null>(job.batch_size);
  const start = useStart("/jobs/$id", (key) => commands.retryFailed(job.id, { batch_size: batchSize }, key));
  const plan = useQuery(askingOnce("retryFailedPlan", job.id));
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
