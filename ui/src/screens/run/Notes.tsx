// What people have written about a run and its linked runs.

import { useMutation } from "@tanstack/react-query";
import { BellOff, MessageSquare } from "lucide-react";
import { useState } from "react";
import { commands, type Note } from "../../bindings";
import { TextField } from "../../components/controls";
import { Dialog } from "../../components/Dialog";
import { TimeCell } from "../../components/time";

export function Notes({ notes }: { notes: Note[] }) {
  if (notes.length === 0) return null;
  return (
    <ul className="card divided" aria-label="Notes">
      {notes.map(({ by, at, text, dismissal }, index) => (
        <li key={index} className="line">
          {dismissal ? <BellOff className="faint" /> : <MessageSquare className="faint" />}
          <p className="grow">
            <strong>{by}</strong>
            {dismissal && " dismissed this"}
            {text && `: ${text}`}
          </p>
          <TimeCell className="small faint" at={at} />
        </li>
      ))}
    </ul>
  );
}

export function NoteDialog({ run, onClose }: { run: string; onClose: () => void }) {
  const [text, setText] = useState("");
  const add = useMutation({ mutationFn: () => commands.addNote(run, { text }), onSuccess: onClose });
  return (
    <Dialog
      title="Add a note"
      description="Everyone who opens this run, or one linked to it, will see it under your name."
      action="Add the note"
      disabled={!text.trim()}
      mutation={add}
      onClose={onClose}
    >
      <TextField label="Note" maxLength={2000} value={text} onChange={setText} />
    </Dialog>
  );
}
