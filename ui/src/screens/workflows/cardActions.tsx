// What can be done with a workflow both from the list and from its editor.

import { useMutation } from "@tanstack/react-query";
import { Archive, ArchiveRestore, Ban, CopyPlus, FileDown } from "lucide-react";
import { useState } from "react";
import { commands, type WorkflowCard, type WorkflowState } from "../../bindings";
import { Button, Dialog, type MenuAction, useDialog } from "../../components";
import { ALL_RUNS, asProblem, useMay } from "../../engine";
import { CancelRunsDialog } from "../jobs/CancelRunsDialog";
import { DuplicateDialog } from "./NewDialog";

/** `file` is the workflow as it is on screen, if it is. */
export function useCardActions(card: WorkflowCard, file?: string) {
  const [open, setOpen] = useState<"duplicate" | "export" | "archive">();
  const close = () => setOpen(undefined);
  const act = useMutation({ mutationFn: (work: () => Promise<unknown>) => work(), onSuccess: close });
  const setState = (state: WorkflowState) => act.mutate(() => commands.setWorkflowState(card.id, state));
  const mayEdit = useMay("editor");
  const mayCancel = useMay("support");
  const canceling = useDialog(() => (
    <CancelRunsDialog
      filter={{ ...ALL_RUNS, workflow: card.id }}
      description={`For all runs of “${card.name}” that have not ended.`}
    />
  ));
  const isArchived = card.state === "archived";
  const exportPublished = () => act.mutate(() => commands.exportWorkflow(card.id, null));
  const exportDraft = () =>
    act.mutate(async () => {
      const draft = file ?? (await commands.editing(card.id)).drafts[0]?.file;
      await commands.exportWorkflow(card.id, draft ?? null);
    });
  const startExport = card.version === 0 ? exportDraft : card.has_draft ? () => setOpen("export") : exportPublished;
  const actions: (MenuAction | false)[] = [
    mayCancel && card.version > 0 && { label: "Cancel its runs", icon: Ban, run: () => canceling.open() },
    mayEdit && { label: "Duplicate", icon: CopyPlus, run: () => setOpen("duplicate") },
    { label: "Export to a file", icon: FileDown, run: startExport },
    mayEdit && card.version > 0 && !isArchived && { label: "Archive", icon: Archive, run: () => setOpen("archive") },
    mayEdit && isArchived && { label: "Take out of the archive", icon: ArchiveRestore, run: () => setState("off") },
  ];
  const dialog =
    open === "duplicate" ? (
      <DuplicateDialog card={card} file={file} onClose={close} />
    ) : open === "export" ? (
      <Dialog
        title="Export the unpublished changes too?"
        description={`“${card.name}” has changes that are not in version ${card.version}, the one that is published.`}
        action="Export with the changes"
        progress={act}
        aside={<Button onClick={exportPublished}>Export version {card.version}</Button>}
        onSubmit={exportDraft}
        onClose={close}
      />
    ) : open === "archive" ? (
      <Dialog
        title={`Archive “${card.name}”?`}
        description="It is switched off and put away. Its versions and runs are kept, and you can take it out again."
        action="Archive"
        progress={act}
        onSubmit={() => setState("archived")}
        onClose={close}
      />
    ) : (
      (canceling.shown ?? <Failure error={act.error} onClose={act.reset} />)
    );
  return { actions, dialog };
}

export function Failure({ error, onClose }: { error: unknown; onClose: () => void }) {
  if (!error) return null;
  const { detail } = asProblem(error);
  return <Dialog title="That did not work" description={detail} action="OK" onSubmit={onClose} onClose={onClose} />;
}
