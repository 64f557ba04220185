// The workflow's triggers, each with the form of its kind.

import { useQuery } from "@tanstack/react-query";
import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button, SegmentsField } from "../../../components";
import { startOf } from "../file/described";
import { type Path, textOf, tryRead } from "../file/json";
import { Described } from "../forms/Described";
import { Notices } from "../forms/findings";
import { focusFieldSoon } from "../forms/focus";
import { fieldOf, FormContext, useForm, useValue } from "../forms/form";
import { useCaughtCall } from "../forms/partners/caughtCall";
import { choicesQuery, kindsQuery } from "../queries";
import type { Workbench } from "../workbench";
import { BY_HAND, MOST_TRIGGERS, pathOfTrigger, triggersOf, withAnotherTrigger, withoutTrigger } from "./triggerList";
import "./triggers.css";

export function Triggers({ session }: Pick<Workbench, "session">) {
  const triggers = triggersOf(useForm().subject);
  const topics = useQuery(choicesQuery).data?.topics.map(({ value }) => value) ?? [];
  const addButton = useRef<HTMLButtonElement>(null);
  function add() {
    session.edit(withAnotherTrigger(session.state.file, topics));
    focusFieldSoon(pathOfTrigger(triggers.length));
  }
  function remove(index: number) {
    session.edit(withoutTrigger(session.state.file, index));
    setTimeout(() => addButton.current?.focus());
  }
  return (
    <>
      {triggers.length === 1 ? (
        <Trigger path={pathOfTrigger(0)} label="What starts it" isFirst />
      ) : (
        triggers.map((_, index) => (
          // The count is in the key so that a removed trigger's units and folds do not pass to the next.
          <div
            key={`${index} of ${triggers.length}`}
            className="one-trigger rule well removable stack"
            role="group"
            aria-label={`Trigger ${index + 1}`}
            data-field={fieldOf(pathOfTrigger(index))}
          >
            <Trigger
              path={pathOfTrigger(index)}
              label={index === 0 ? "What starts it" : "What else starts it"}
              isFirst={index === 0}
            />
            <Button
              look="quiet"
              icon={Trash2}
              aria-label={`Remove trigger ${index + 1}`}
              onClick={() => remove(index)}
            />
          </div>
        ))
      )}
      <Notices path={["more_triggers"]} />
      {triggers.length < MOST_TRIGGERS ? (
        <Button ref={addButton} look="quiet" className="add-more" icon={Plus} onClick={add}>
          Add another trigger
        </Button>
      ) : (
        <p className="small faint">A workflow can have at most {MOST_TRIGGERS} triggers.</p>
      )}
    </>
  );
}

function Trigger({ path, label, isFirst }: { path: Path; label: string; isFirst: boolean }) {
  const { set } = useForm();
  const kind = textOf(useValue([...path, "kind"])[0]);
  const kinds = useQuery(kindsQuery).data?.triggers ?? [];
  const offered = kinds.filter(({ name }) => isFirst || name !== BY_HAND);
  const described = (kind: string) => kinds.find(({ name }) => name === kind);
  const { form, about } = described(kind) ?? {};
  const fields = <Described key={kind} form={form} path={path} />;
  return (
    <>
      <div className="trigger-kinds">
        {" "}
        <SegmentsField
          label={label}
          value={kind}
          options={Object.fromEntries(offered.map(({ name, label }) => [name, label]))}
          onChange={(kind) => set(path, { kind, ...startOf(described(kind)?.form ?? []) })}
        />
      </div>
      {isFirst && about && <p className="soft">{about}</p>}
      {form?.some(({ control }) => control.type === "hook") ? <OfCall path={path}>{fields}</OfCall> : fields}
      <Notices path={path} />
    </>
  );
}

/** The fields of a trigger that another system calls can read that call. */
function OfCall({ path, children }: { path: Path; children: ReactNode }) {
  const event = tryRead(useCaughtCall(path)?.event ?? "{}") ?? {};
  const sources = [{ heading: "The event", path: ["event"], value: event }];
  return <FormContext value={{ ...useForm(), sources }}>{children}</FormContext>;
}
