// The less frequent things to do with a run.

import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { BellOff, ClipboardCopy, Columns2, Link2, MessageSquare } from "lucide-react";
import { useState } from "react";
import { type RunOverview } from "../../bindings";
import { ActionMenu } from "../../components/ActionMenu";
import { Dialog } from "../../components/Dialog";
import { Loaded } from "../../components/feedback";
import { askingOnce } from "../../engine/queries";
import { useMay } from "../../engine/roles";
import { DismissDialog } from "../attention/DismissDialog";
import { NoteDialog } from "./Notes";

export function RunMenu({ overview: { run, chain, needs_attention } }: { overview: RunOverview }) {
  const navigate = useNavigate();
  const isSupport = useMay("support");
  const [dialog, setDialog] = useState<"summary" | "note" | "dismiss">();
  const close = () => setDialog(undefined);
  const place = chain.findIndex(({ id }) => id === run.id);
  const [before, after] = [chain[place - 1]?.id, chain[place + 1]?.id];
  const pair = before ? { left: before, right: run.id } : { left: run.id, right: after };
  return (
    <>
      <ActionMenu
        label="More"
        actions={[
          { label: "Copy for support", icon: ClipboardCopy, run: () => setDialog("summary") },
          {
            label: "Copy its link",
            icon: Link2,
            run: () => void navigator.clipboard.writeText(`reprise://runs/${run.id}`),
          },
          {
            label: "Compare with another run",
            icon: Columns2,
            run: () => void navigate({ to: "/compare", search: pair }),
          },
          isSupport && { label: "Add a note", icon: MessageSquare, run: () => setDialog("note") },
          isSupport && needs_attention && { label: "Dismiss", icon: BellOff, run: () => setDialog("dismiss") },
        ]}
      />
      {dialog === "summary" && <SummaryDialog run={run.id} onClose={close} />}
      {dialog === "note" && <NoteDialog run={run.id} onClose={close} />}
      {dialog === "dismiss" && <DismissDialog events={1} which={{ runs: [run.id] }} onClose={close} />}
    </>
  );
}

function SummaryDialog({ run, onClose }: { run: string; onClose: () => void }) {
  const query = useQuery(askingOnce("supportSummary", run));
  const copy = useMutation({ mutationFn: (copying: Promise<void>) => copying, onSuccess: onClose });
  return (
    <Dialog
      title="Copy for support"
      description="Payloads, secrets and email addresses are left out. Read it before you pass it on."
      action="Copy"
      disabled={!query.data}
      progress={copy}
      // The clipboard takes text only in the very moment of the press.
      onSubmit={() => copy.mutate(navigator.clipboard.writeText(query.data?.text ?? ""))}
      onClose={onClose}
    >
      <Loaded query={query}>
        {({ text }) => <textarea className="input event-text" aria-label="Summary" readOnly value={text} />}
      </Loaded>
    </Dialog>
  );
}
