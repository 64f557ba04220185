// The privacy requests: how each stands, and what is left for a person to do.

import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { commands, type PrivacyKind, type PrivacyRequest } from "../../bindings";
import { Button, Confirm, DialogButton, Done, Refusal, RunLink, Tag, Time, type Tone } from "../../components";
import { firstPage, useAsking, useMay } from "../../engine";
import { count } from "../../lib/format";

const KINDS: Record<PrivacyKind, string> = {
  data_request: "Data request of a customer",
  customer_erasure: "Erasure of a customer",
  shop_erasure: "Erasure of the shop",
};

/** Those that need attention, or else the latest. Shows nothing if there are none. */
export function PrivacyRequests({ needingAttention }: { needingAttention: boolean }) {
  const paging = firstPage(needingAttention ? 100 : 10);
  const requests = useAsking("privacyRequests", { needs_attention: needingAttention }, paging).data?.items;
  if (!requests?.length) return null;
  return (
    <section className="card divided">
      <h2 className="line">{needingAttention ? "Privacy requests" : "Latest privacy requests"}</h2>
      {requests.map((request) => (
        <Request key={request.id} request={request} />
      ))}
    </section>
  );
}

function Request({ request }: { request: PrivacyRequest }) {
  const { id, kind, shop, subject, state, received_at, runs, needs_attention, problem } = request;
  const isAdmin = useMay("admin");
  const save = useMutation({ mutationFn: () => commands.saveCustomerData(id) });
  const close = useMutation({ mutationFn: () => commands.closePrivacyRequest(id) });
  const [label, tone] = standing(request);
  return (
    <div className="padded stack tight">
      <div>
        <div className="inline">
          <h3 className="clip grow">{subject ?? KINDS[kind]}</h3>
          <Tag tone={tone}>{label}</Tag>
        </div>
        <p className="small faint">
          {shop} · <Time at={received_at} />
        </p>
      </div>
      <p className="soft">{explanation(request)}</p>
      {runs.length > 0 && (
        <ul>
          {runs.map((run) => (
            <li key={run.id}>
              <RunLink id={run.id}>{run.workflow_name}</RunLink>{" "}
              <span className="small faint">
                {run.summary} · <Time at={run.created_at} />
              </span>
            </li>
          ))}
        </ul>
      )}
      <Refusal error={save.error ?? close.error} />
      {needs_attention && !problem && isAdmin && (
        <div className="inline">
          {state === "open" && subject && (
            <Button look="primary" icon={Download} mutation={save}>
              Save their data…
            </Button>
          )}
          {state === "open" ? (
            <DialogButton dialog={<AnsweredDialog id={id} />}>Mark as answered</DialogButton>
          ) : (
            <Button mutation={close}>Dismiss</Button>
          )}
          <Done when={save.data}>Saved.</Done>
        </div>
      )}
      {state === "open" && !isAdmin && <p className="small faint">An admin can save their data.</p>}
    </div>
  );
}

function AnsweredDialog({ id }: { id: string }) {
  return (
    <Confirm
      title="Has the customer had their answer?"
      description="Reprise sends them nothing itself. The request then leaves Needs attention."
      action="Mark as answered"
      onConfirm={() => commands.closePrivacyRequest(id)}
    />
  );
}

function standing({ kind, state, problem }: PrivacyRequest): [string, Tone] {
  if (problem) return ["Held up", "bad"];
  if (state === "open") return ["To answer", "doubt"];
  if (state === "done") return [kind === "data_request" ? "Answered" : "Erased", "good"];
  return [state === "waiting" ? "Waiting" : "Erasing", "busy"];
}

function explanation({ kind, state, subject, problem, runs_erased, files_erased, left_undone }: PrivacyRequest) {
  if (problem) return `${problem} Reprise tries again every minute.`;
  if (kind === "data_request") {
    if (state === "done") return "It was marked as answered.";
    if (!subject) return "This customer's data has been erased since, so there is nothing to save.";
    return "Answer within 30 days. Read the file before you pass it on: a step that mentions them may name others too.";
  }
  if (state === "erasing") return "Reprise is looking through its history.";
  const undone = `${count(left_undone, "run")} had not succeeded, and can no longer be finished.`;
  return [
    `Erased the data of ${count(runs_erased, "run")} and ${count(files_erased, "file")}.`,
    left_undone > 0 && undone,
    state === "waiting" && "The rest follows once other runs that hold it have done their work, or after 25 days.",
  ]
    .filter(Boolean)
    .join(" ");
}
