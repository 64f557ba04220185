// The record of everything that is done only once.

import { useNavigate, useSearch } from "@tanstack/react-router";
import { ShieldCheck } from "lucide-react";
import { Badge, Empty, RunLink, Screen, TimeCell } from "../../components";
import { ListSearch, LiveList } from "../../components/list";
import { usePages } from "../../engine";
import { RECOVERIES } from "./StepOperation";
import "./operations.css";

export function OperationsScreen() {
  const { q } = useSearch({ from: "/operations" });
  const navigate = useNavigate({ from: "/operations" });
  const operations = usePages("quickOperations", { q: q?.trim() || null, key: null });
  return (
    <Screen
      title="Done only once"
      actions={
        <ListSearch
          placeholder="Order, email, key or record id"
          value={q}
          onSearch={(q) => void navigate({ search: { q }, replace: true })}
        />
      }
    >
      <LiveList
        key={q}
        pages={operations}
        isSearch
        className="operations"
        keyOf={({ key, revision }) => `${revision} ${key}`}
        head={["State", "About", "Key", "Record", ["", "when-wide"], ["Last change", "end"]]}
        empty={
          <Empty icon={ShieldCheck} title={q ? "Nothing here matches" : "Nothing is done only once yet"}>
            <p>
              A step that is marked “Only once” keeps a record here for each thing that it handles. Its key is made of
              the store, the step's own key (often the order's id) and the action.
            </p>
          </Empty>
        }
      >
        {({ key, revision, state, evidence, recovery, run, subject, updated_at }) => (
          <>
            <Badge state={state} />
            <strong className="clip">{subject}</strong>
            <RunLink id={run} className="clip operation-key" data-row>
              <bdi dir="ltr">
                <code>{key}</code>
                {revision > 1 && <span className="faint"> revision {revision}</span>}
              </bdi>
            </RunLink>
            <code className="clip soft">{evidence}</code>
            <span className="clip faint when-wide">{recovery && RECOVERIES[recovery]}</span>
            <TimeCell className="end soft" at={updated_at} />
          </>
        )}
      </LiveList>
    </Screen>
  );
}
