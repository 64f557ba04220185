// The event to preview or run with: a past one, a sample, or one that is pasted.

import { Field, TextButton } from "../../../components";
import { ScriptCode } from "../code/lazy";
import { tryRead, write } from "../file/json";
import { ExampleSelect } from "../forms/ExampleSelect";
import type { Examples } from "../forms/form";
import { PASTED } from "../workbench";

export function EventChoice({ examples }: { examples: Examples }) {
  const { chosen, choose } = examples;
  if (!chosen) return null;
  function paste() {
    const event = chosen && tryRead(chosen.event);
    choose({ ...PASTED, shop: chosen?.shop ?? null, event: write(event ?? {}, 2) });
  }
  return (
    <div className="field">
      <Field label="With this event">
        <ExampleSelect examples={examples} />
      </Field>
      {chosen.subject === PASTED.subject ? (
        <div className="pasted-event">
          <ScriptCode
            as="json"
            label="Event"
            lines={5}
            ownUndo
            value={chosen.event}
            onChange={(event) => choose({ ...chosen, event })}
          />
        </div>
      ) : (
        <TextButton onClick={paste}>Change it, or paste your own</TextButton>
      )}
    </div>
  );
}
