// Every job, newest first.

import { Link } from "@tanstack/react-router";
import { Layers } from "lucide-react";
import { Empty, Screen, StateIcon, TextLink, TimeCell } from "../../components";
import { LiveList } from "../../components/list";
import { usePages } from "../../engine";
import { jobState, Progress, tally } from "./Progress";
import "./jobs.css";

export function JobsScreen() {
  const jobs = usePages("jobs");
  return (
    <Screen title="Jobs">
      <LiveList
        pages={jobs}
        className="jobs"
        keyOf={(job) => job.id}
        head={["", "Job", ["Progress", "when-wide"], "Outcome", ["Started", "end"]]}
        empty={
          <Empty icon={Layers} title="No job yet">
            <p>
              A job starts or cancels many runs in batches. Press “Retry failed events” or “Cancel runs” under{" "}
              <TextLink to="/runs">Runs</TextLink>, or “Run over a file” or “Run over a search” on one of your{" "}
              <TextLink to="/workflows">workflows</TextLink>.
            </p>
          </Empty>
        }
      >
        {(job) => (
          <>
            <StateIcon state={jobState(job)} />
            <Link to="/jobs/$id" params={{ id: job.id }} className="clip" data-row>
              {job.title}
            </Link>
            <div className="when-wide">
              <Progress job={job} />
            </div>
            <span className="clip soft">{tally(job)}</span>
            <TimeCell className="end soft" at={job.created_at} />
          </>
        )}
      </LiveList>
    </Screen>
  );
}
