// The fields that only one or a few kinds have.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ActionField } from "../../../bindings";
import { Checkbox, optionsOf } from "../../../components";
import { workflowsQuery } from "../../../engine";
import { GraphqlCode, ScriptCode } from "../code/lazy";
import { at, type JsonObject, number, type Path, spelled, textOf } from "../file/json";
import { asOutput, hasLiquid } from "../file/outputs";
import { titleOf } from "../file/tree";
import { actionsQuery, choicesQuery, useKinds } from "../queries";
import { LooseField } from "./DataField";
import { ChoiceField, DurationField, type FieldProps, Frame, LiquidField, TextField } from "./fields";
import { useForm, useOwner, useValue } from "./form";
import { ChoiceInput, SpanInput, YES_OR_NO } from "./inputs";

const OTHER_TOPIC = "other";

export function WorkflowField(props: FieldProps) {
  const workflows = useQuery(workflowsQuery).data ?? [];
  return <ChoiceField {...props} options={Object.fromEntries(workflows.map(({ id, name }) => [id, name]))} />;
}

export function SpanField(props: FieldProps) {
  const [value, set] = useValue(props.path);
  return (
    <Frame {...props} isGroup>
      <SpanInput
        path={props.path}
        label={props.label}
        value={textOf(value)}
        onChange={(text) => set(text || undefined)}
      />
    </Frame>
  );
}

/** `noun` is what a step of this kind makes: "a table". */
export function ResultField({ kind, noun, ...props }: FieldProps & { kind: string; noun: string }) {
  const makers = useForm().draft.earlier.filter((step) => step.kind === kind);
  const options = Object.fromEntries(makers.map((step) => [asOutput(`steps${spelled(step.id)}`), titleOf(step)]));
  const chosen = textOf(useValue(props.path)[0]);
  const howTo = `To have ${noun} here, add the step “${useKinds().get(kind)?.label}” before this one.`;
  const lost = chosen && !Object.hasOwn(options, chosen) && { [chosen]: "One that is not among the earlier steps" };
  return (
    <ChoiceField
      {...props}
      hint={makers.length > 0 ? props.hint : howTo}
      options={{ "": "None", ...options, ...lost }}
    />
  );
}

export function JavaScriptField(props: FieldProps) {
  const [value, set] = useValue(props.path);
  return (
    <Frame {...props} isGroup>
      <ScriptCode as="javascript" label={props.label} lines={8} value={textOf(value)} onChange={set} />
    </Frame>
  );
}

export function GraphqlField(props: FieldProps) {
  const [value, set] = useValue(props.path);
  const connection = textOf(useOwner(props.path)[0].connection) || null;
  return (
    <Frame {...props} isGroup>
      <GraphqlCode connection={connection} label={props.label} lines={8} value={textOf(value)} onChange={set} />
    </Frame>
  );
}

export function WaitField(props: FieldProps) {
  const [value, set] = useValue(props.path);
  const [wantsValue, setWantsValue] = useState(false);
  const isWorkedOut = wantsValue || hasLiquid(textOf(value));
  function toggle(on: boolean) {
    setWantsValue(on);
    set(on ? undefined : number(3600));
  }
  return (
    <>
      {isWorkedOut ? <LiquidField {...props} label="Seconds to wait" /> : <DurationField {...props} />}
      <Checkbox checked={isWorkedOut} onChange={toggle}>
        Take the length from a value
      </Checkbox>
    </>
  );
}

export function TopicField({ path, label }: FieldProps) {
  const [topic, setTopic] = useValue(path);
  const topics = useQuery(choicesQuery).data?.topics;
  const [wantsOther, setWantsOther] = useState(false);
  if (!topics) return null;
  const isOther = wantsOther || !topics.some(({ value }) => value === topic);
  function choose(topic: string) {
    setWantsOther(topic === OTHER_TOPIC);
    if (topic !== OTHER_TOPIC) setTopic(topic);
  }
  return (
    <>
      <ChoiceField
        path={isOther ? [OTHER_TOPIC] : path}
        label={label}
        usual={OTHER_TOPIC}
        options={{ ...optionsOf(topics), [OTHER_TOPIC]: "Another of Shopify's topics…" }}
        onChoose={choose}
      />
      {isOther && (
        <div onFocus={() => setWantsOther(true)}>
          <TextField path={path} label="Topic" placeholder="collections/update" />
        </div>
      )}
    </>
  );
}

/** The fields that a new action starts with. */
export function suggestedFields(fields: ActionField[]): JsonObject {
  return Object.fromEntries(fields.flatMap(({ name, suggestion }) => (suggestion ? [[name, suggestion]] : [])));
}

export function ActionFields({ path, label }: FieldProps) {
  const [step, setStep] = useOwner(path);
  const { suit } = useForm();
  const actions = useQuery(actionsQuery).data ?? [];
  const action = actions.find(({ name }) => name === step.action);
  function choose(name: string) {
    const next = actions.find((action) => action.name === name);
    if (!next) return;
    const shared = next.fields.filter(
      ({ name, type }) => type !== "id" && type !== "choice" && at(step, ["fields", name]),
    );
    const kept = Object.fromEntries(shared.map(({ name }) => [name, at(step, ["fields", name])]));
    const title = step.title === action?.label ? next.label : step.title;
    setStep({ ...step, title, action: name, fields: { ...suggestedFields(next.fields), ...kept } });
    suit?.();
  }
  const byLabel = actions.toSorted((a, b) => a.label.localeCompare(b.label));
  const options = Object.fromEntries(byLabel.map(({ name, label }) => [name, label]));
  return (
    <>
      <ChoiceField path={path} label={label} hint={action?.description} options={options} onChoose={choose} />
      {action?.fields.map((field) => (
        <OneActionField
          key={`${action.name} ${field.name}`}
          path={[...path.with(-1, "fields"), field.name]}
          field={field}
        />
      ))}
    </>
  );
}

function OneActionField({ path, field }: { path: Path; field: ActionField }) {
  const [value, set] = useValue(path);
  const props = { path, label: field.label, hint: field.help };
  const options = field.type === "yes_no" ? YES_OR_NO : optionsOf(field.choices);
  if (Object.keys(options).length > 0) {
    return (
      <Frame {...props} isGroup>
        <ChoiceInput
          path={path}
          label={field.label}
          usual={field.default ?? undefined}
          options={field.required || field.default ? options : { "": "Not set", ...options }}
          value={textOf(value)}
          onChange={(text) => set(text || undefined)}
        />
      </Frame>
    );
  }
  return (
    <LooseField
      {...props}
      placeholder={field.default ?? (field.required ? undefined : "Optional")}
      lines={field.type === "long_text" ? 3 : 1}
      isOneValue={field.type === "id"}
      wantsWords={field.type === "text" || field.type === "long_text"}
    />
  );
}
