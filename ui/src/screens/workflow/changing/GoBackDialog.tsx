// Publishes the version before the one in use again.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type WorkflowCard } from "../../../bindings";
import { Confirm, Loaded, Notice } from "../../../components";
import { askingOnce } from "../../../engine";
import { Differences } from "../Differences";
import { read } from "../file/json";
import type { WorkflowFile } from "../file/tree";
import { versionQuery } from "../queries";
import { namesOf } from "../values/names";
import { NamesContext } from "../values/Worded";

export function GoBackDialog({ card: { id, version, state, has_draft } }: { card: WorkflowCard }) {
  // What is published meanwhile was not shown here.
  const [{ from, to }] = useState({ from: version, to: version - 1 });
  const [inUse, earlier] = [useQuery(versionQuery(id, from)), useQuery(versionQuery(id, to))];
  const check = useQuery({ ...askingOnce("check", id, earlier.data ?? ""), enabled: earlier.data !== undefined });
  const remarks = check.data?.findings.filter(
    ({ severity, field }) => severity === "error" || field.startsWith("once"),
  );
  return (
    <Confirm
      title={`Go back to version ${to}?`}
      description={`It is published again, as version ${from + 1}. What version ${from} did is not undone, and its runs that have begun go on unless you cancel them.`}
      action="Go back"
      disabled={!remarks || remarks.some(({ severity }) => severity === "error")}
      onConfirm={() => commands.goBack(id, { from, to })}
    >
      <section className="stack tight">
        <h3>What changes</h3>
        <NamesContext value={namesOf(read(earlier.data ?? "{}") as WorkflowFile, check.data?.values)}>
          <Loaded query={inUse}>
            {(before) => <Loaded query={earlier}>{(after) => <Differences before={before} after={after} />}</Loaded>}
          </Loaded>
        </NamesContext>
      </section>
      {remarks?.map(({ severity, message }, index) => (
        <Notice key={index} tone={severity === "error" ? "bad" : "doubt"}>
          {message}
        </Notice>
      ))}
      {state !== "on" && <Notice>The workflow stays {state} until you switch it on.</Notice>}
      {has_draft && <Notice>Your unpublished changes are kept.</Notice>}
    </Confirm>
  );
}
