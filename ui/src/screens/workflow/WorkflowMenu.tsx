// The less frequent things to do with the workflow that is open.

import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Activity, FileUp, History, Play, Search, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { commands } from "../../bindings";
import { Field, Select } from "../../components/controls";
import { Dialog } from "../../components/Dialog";
import { useShops } from "../../engine/queries";
import { useStart } from "../../engine/start";
import { FileRunDialog } from "../jobs/FileRunDialog";
import { SearchRunDialog } from "../jobs/SearchRunDialog";
import { useCardActions } from "../workflows/cardActions";
import { ActionMenu } from "../../components/ActionMenu";
import { EventChoice } from "./panels/EventChoice";
import type { Workbench } from "./workbench";

interface WorkflowMenuProps {
  bench: Workbench;
  onVersions: () => void;
  onDiscard: () => void;
}

export function WorkflowMenu({ bench, onVersions, onDiscard }: WorkflowMenuProps) {
  const { card } = bench.editing;
  const navigate = useNavigate();
  const shared = useCardActions({ ...card, has_draft: bench.changed }, bench.text);
  const [dialog, setDialog] = useState<"run" | "file" | "search" | "delete">();
  const close = () => setDialog(undefined);
  const isPublished = card.version > 0;
  const toRuns = () => void navigate({ to: "/runs", search: { workflow: card.id } });
  return (
    <>
      <ActionMenu
        label="More"
        actions={[
          isPublished && { label: "Versions", icon: History, run: onVersions },
          isPublished && { label: "Its runs", icon: Activity, run: toRuns },
          isPublished && { label: "Run now", icon: Play, run: () => setDialog("run") },
          isPublished && { label: "Run over a file", icon: FileUp, run: () => setDialog("file") },
          isPublished && { label: "Run over a search", icon: Search, run: () => setDialog("search") },
          ...shared.actions,
          isPublished && bench.changed && { label: "Discard the draft", icon: Undo2, run: onDiscard },
          !isPublished && { label: "Delete", icon: Trash2, run: () => setDialog("delete") },
        ]}
      />
      {shared.dialog}
      {dialog === "run" && <RunNowDialog bench={bench} onClose={close} />}
      {dialog === "file" && <FileRunDialog workflow={card.id} onClose={close} />}
      {dialog === "search" && <SearchRunDialog workflow={card.id} trigger={card.trigger} onClose={close} />}
      {dialog === "delete" && <DeleteDialog bench={bench} onClose={close} />}
    </>
  );
}

interface DialogProps {
  bench: Workbench;
  onClose: () => void;
}

function RunNowDialog({ bench: { editing, examples, changed }, onClose }: DialogProps) {
  const { id, version } = editing.card;
  const { event = "{}", shop = null } = examples.chosen ?? {};
  const shops = useShops();
  const [picked, setPicked] = useState("");
  const start = useStart("/runs/$id", () => commands.startRun(id, event, shop ?? (picked || null)));
  return (
    <Dialog
      title={`Run version ${version} now`}
      description={`This is no preview: it sends and changes things for real.${changed ? " Your draft is not used." : ""}`}
      action="Run it"
      progress={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      <EventChoice examples={examples} />
      {shop === null && shops.length > 1 && (
        <Field label="For this shop">
          <Select
            value={picked}
            options={{ "": "None in particular", ...Object.fromEntries(shops.map((name) => [name, name])) }}
            onChange={setPicked}
          />
        </Field>
      )}
    </Dialog>
  );
}

function DeleteDialog({ bench, onClose }: DialogProps) {
  const navigate = useNavigate();
  const remove = useMutation({
    mutationFn: () => bench.session.delete(),
    onSuccess: () => navigate({ to: "/workflows" }),
  });
  return (
    <Dialog
      title="Delete this workflow?"
      description="It was never published, so this draft is all there is of it."
      action="Delete"
      danger
      progress={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    />
  );
}
