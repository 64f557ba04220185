// Takes failures off Needs attention without putting them right.

import { useState } from "react";
import { commands, type Dismiss } from "../../bindings";
import { Confirm, TextField } from "../../components";
import { count } from "../../lib/format";

export function DismissDialog(live: { events: number; which: Partial<Dismiss> }) {
  // What fails while the dialog is open has not been seen, and stays.
  const [{ events, which }] = useState(live);
  const [note, setNote] = useState("");
  return (
    <Confirm
      title={`Dismiss ${count(events, "failed event")}?`}
      description="The work stays undone, and no job or event retry will take it up. You can still find it under Runs, and resume it there."
      action="Dismiss"
      danger
      onConfirm={() => commands.dismiss({ cause: null, runs: null, until: null, ...which, note })}
    >
      <TextField
        label="Note"
        hint="Whoever opens the run later will read this."
        maxLength={2000}
        placeholder="Such as: entered in the CRM by hand"
        value={note}
        onChange={setNote}
      />
    </Confirm>
  );
}
