// Takes failures off Needs attention without putting them right.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type Dismiss } from "../../bindings";
import { TextField } from "../../components/controls";
import { Dialog } from "../../components/Dialog";
import { count } from "../../lib/format";

interface DismissDialogProps {
  events: number;
  which: Partial<Dismiss>;
  onClose: () => void;
}

export function DismissDialog({ onClose, ...live }: DismissDialogProps) {
  // What fails while the dialog is open has not been seen, and stays.
  const [{ events, which }] = useState(live);
  const [note, setNote] = useState("");
  const dismiss = useMutation({
    mutationFn: () => commands.dismiss({ cause: null, runs: null, until: null, ...which, note }),
    onSuccess: onClose,
  });
  return (
    <Dialog
      title={`Dismiss ${count(events, "failed event")}?`}
      description="The work stays undone, and no job or event retry will take it up. You can still find it under Runs, and resume it there."
      action="Dismiss"
      danger
      mutation={dismiss}
      onClose={onClose}
    >
      <TextField
        label="Note"
        hint="Whoever opens the run later will read this."
        maxLength={2000}
        placeholder="Such as: entered in the CRM by hand"
        value={note}
        onChange={setNote}
      />
    </Dialog>
  );
}
