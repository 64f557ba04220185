// Fills a request in from a curl command, as another system's manual gives one.

import { useMutation } from "@tanstack/react-query";
import { ClipboardPaste } from "lucide-react";
import { useState } from "react";
import { commands } from "../../../../bindings";
import { Dialog, DialogButton, Field, Notice, useClose } from "../../../../components";
import { type JsonObject, read, withValue } from "../../file/json";
import type { FieldProps } from "../fields";
import { useOwner } from "../form";

export function PasteCurl({ path, label }: FieldProps) {
  const [request, setRequest] = useOwner(path);
  const [filled, setFilled] = useState<{ notes: string[]; url: unknown }>();
  function fill(fields: JsonObject, notes: string[]) {
    const next = Object.entries(fields).reduce((all, [name, to]) => withValue(all, [name], to ?? undefined), request);
    setRequest(next);
    setFilled({ notes, url: next.url });
  }
  // The notes go with the request that they are about, as when it is undone.
  const notes = filled && filled.url === request.url ? filled.notes : [];
  return (
    <div className="stack tight">
      <DialogButton look="quiet" className="add-more" icon={ClipboardPaste} dialog={<CurlDialog onRead={fill} />}>
        {label}
      </DialogButton>
      {notes.length > 0 && (
        <Notice tone="doubt">
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
    </div>
  );
}

function CurlDialog({ onRead }: { onRead: (fields: JsonObject, notes: string[]) => void }) {
  const close = useClose();
  const [command, setCommand] = useState("");
  const reading = useMutation({ mutationFn: () => commands.readCurl({ command }) });
  // Given with the press, so that nothing is filled in once the dialog has been closed.
  const submit = () =>
    reading.mutate(undefined, {
      onSuccess({ fields, notes }) {
        onRead(read(fields) as JsonObject, notes);
        close();
      },
    });
  return (
    <Dialog
      title="Paste a curl command"
      description="Many systems' manuals give their examples so. It replaces this request's method, address, headers and what it sends. Nothing is sent now."
      action="Fill in the request"
      disabled={command.trim() === ""}
      progress={reading}
      onSubmit={submit}
    >
      <Field label="Command">
        <textarea
          className="input curl-command"
          spellCheck={false}
          placeholder="curl https://api.example.com/orders -d …"
          value={command}
          onChange={({ target }) => {
            reading.reset();
            setCommand(target.value);
          }}
        />
      </Field>
    </Dialog>
  );
}
