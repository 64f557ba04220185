// Finds the run to compare another with.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Loaded, SearchBox, Sheet, StateIcon, stateOf, TimeCell } from "../../components";
import { ALL_RUNS, askingOnce, firstPage } from "../../engine";
import { useSettled } from "../../lib/hooks";

const SHOWN = 30;

export function RunPicker({ except, onPick }: { except: string; onPick: (run: string) => void }) {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed.trim());
  const query = useQuery({
    ...askingOnce("runs", { ...ALL_RUNS, q }, firstPage(SHOWN)),
    select: ({ items }) => items.filter(({ id }) => id !== except),
    placeholderData: keepPreviousData,
  });
  return (
    <Sheet>
      <SearchBox
        placeholder="Find the other run, by order, email, SKU or error"
        value={typed}
        onChange={setTyped}
        data-key="/"
      />
      <Loaded query={query} isSearch>
        {(runs) =>
          runs.length === 0 ? (
            <p className="soft">No other run matches.</p>
          ) : (
            <ul className="card divided rows">
              {runs.map((run) => (
                <li key={run.id}>
                  <button type="button" className="line" data-row onClick={() => onPick(run.id)}>
                    <StateIcon state={stateOf(run)} />
                    <strong className="clip">{run.subject}</strong>
                    <span className="clip grow soft">
                      {run.workflow_name} · {run.summary}
                    </span>
                    <TimeCell className="faint" at={run.created_at} />
                  </button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Sheet>
  );
}
