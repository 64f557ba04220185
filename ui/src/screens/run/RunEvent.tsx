// The event that a run handled, and a way to start its workflow with a corrected one. It is text all the way.

import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { commands, type Run } from "../../bindings";
import { Dialog, DialogButton, Field, Loaded, Notice, Payload } from "../../components";
import { askedOnce, asking, May, useStart } from "../../engine";

export function RunEvent({ run }: { run: Run }) {
  const event = useQuery({
    queryKey: ["event", run.id, run.redacted],
    queryFn: () => commands.runEvent(run.id),
    ...askedOnce,
  });
  if (run.redacted && event.data === "{}") return <Notice>This event was erased, as Shopify asked.</Notice>;
  return (
    <Loaded query={event}>
      {(text) => (
        <div className="stack tight">
          <Payload text={text} label="Event" />
          <div className="inline">
            <p className="soft grow">Exactly as it arrived.</p>
            <May as="support">
              <DialogButton icon={Pencil} dialog={<EditDialog run={run} original={text} />}>
                Edit and run
              </DialogButton>
            </May>
          </div>
        </div>
      )}
    </Loaded>
  );
}

function EditDialog({ run, original }: { run: Run; original: string }) {
  const [text, setText] = useState(original);
  const start = useStart("/runs/$id", (key) => commands.runEdited(run.id, text, key));
  const forecast = useQuery({ ...asking("forecast", run.id, { version: "latest" }), gcTime: 0 }).data;
  const done = [...(forecast?.repeats ?? []), ...(forecast?.protected ?? [])].map(({ title }) => `“${title}”`);
  return (
    <Dialog
      title="Run with an edited event"
      description={`Starts the latest version of “${run.workflow_name}” as a run linked to this one. If it succeeds, this one needs no more attention.`}
      action="Start a new run"
      disabled={text === original || !forecast}
      mutation={start}
    >
      <Field label="Event">
        <textarea
          className="input event-text"
          spellCheck={false}
          value={text}
          onChange={(event) => {
            if (start.isError) start.reset();
            setText(event.target.value);
          }}
        />
      </Field>
      {done.length > 0 && (
        <Notice tone="doubt">
          This would happen again: {[...new Set(done)].join(", ")}. An “Only once” step is spared if its key stays the
          same.
        </Notice>
      )}
    </Dialog>
  );
}
