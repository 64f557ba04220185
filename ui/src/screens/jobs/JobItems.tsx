// A job's items, each with its outcome.

import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { ListX } from "lucide-react";
import type { Job, JobItemState } from "../../bindings";
import { Empty, RunLink, StateIcon, stateOptions, STATES } from "../../components";
import { FilterMenu, LiveList } from "../../components/list";
import { usePages } from "../../engine";

export const ITEM_STATES: JobItemState[] = ["failed", "succeeded", "skipped", "running", "pending"];

export function JobItems({ job: { id, kind } }: { job: Job }) {
  const cancels = kind === "cancel";
  const shown = (state: JobItemState) => (cancels && state === "succeeded" ? "canceled" : state);
  const { state } = useSearch({ from: "/jobs/$id" });
  const navigate = useNavigate({ from: "/jobs/$id" });
  const items = usePages("jobItems", id, { state: state ?? null });
  return (
    <>
      <div className="toolbar">
        <FilterMenu
          label="State"
          chosen={state && STATES[shown(state)].label}
          options={{ ...stateOptions(ITEM_STATES), succeeded: STATES[shown("succeeded")].label }}
          onChange={(state) => void navigate({ search: { state } })}
        />
        {!cancels && (
          <Link to="/runs" search={{ job: id }} className="chip">
            Show in Runs
          </Link>
        )}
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
            <StateIcon state={item.put_right_by ? "succeeded" : shown(item.state)} />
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
                STATES[shown(item.state)].label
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
