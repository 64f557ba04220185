// The fields that only one or a few kinds have.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ActionField } from "../../../bindings";
import { Checkbox, optionsOf, SegmentsField } from "../../../components";
import { connectionsQuery, workflowsQuery } from "../../../engine";
import { GraphqlCode, ScriptCode } from "../code/lazy";
import { at, type JsonObject, number, type Path, textOf, withValue } from "../file/json";
import { actionsQuery, choicesQuery } from "../queries";
import { DataField, LooseField } from "./DataField";
import { ChoiceField, DurationField, type FieldProps, Frame, LiquidField, TextField } from "./fields";
import { useForm, useValue } from "./form";

const OTHER_TOPIC = "other";

/** The step or lookup that a field belongs to. */
function useOwner(path: Path) {
  const [owner, setOwner] = useValue(path.slice(0, -1));
  return [owner as JsonObject, setOwner] as const;
}

/** `unset` says what applies while none is chosen, if that will do. */
export function ConnectionField({ kinds, unset, ...props }: FieldProps & { kinds: string[]; unset?: string }) {
  const fitting = useQuery(connectionsQuery).data?.filter(({ kind }) => kinds.includes(kind)) ?? [];
  const options = Object.fromEntries(fitting.map(({ name }) => [name, name]));
  return <ChoiceField {...props} options={unset ? { "": unset, ...options } : options} />;
}

export function WorkflowField(props: FieldProps) {
  const workflows = useQuery(workflowsQuery).data ?? [];
  return <ChoiceField {...props} options={Object.fromEntries(workflows.map(({ id, name }) => [id, name]))} />;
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

/** A request has data, the field that `text` names, or neither. */
export function BodyField({ path, label, text }: FieldProps & { text: string }) {
  const [request, setRequest] = useOwner(path);
  const [wantsText, setWantsText] = useState(false);
  const data = `${path.at(-1)}`;
  const form = request[data] !== undefined ? "json" : request[text] !== undefined || wantsText ? "body" : "none";
  function choose(form: string) {
    const bare = withValue(withValue(request, [data], undefined), [text], undefined);
    setWantsText(form === "body");
    setRequest(form === "json" ? { ...bare, [data]: {} } : bare);
  }
  return (
    <div className="stack tight" onInput={() => form === "body" && setWantsText(true)}>
      <SegmentsField
        label={label}
        value={form}
        options={{ none: "Nothing", json: "Fields", body: "Text" }}
        onChange={choose}
      />
      {form === "json" && <DataField path={path} label="Data" />}
      {form === "body" && <LiquidField path={path.with(-1, text)} label="Text" lines={4} isProse={false} />}
    </div>
  );
}

export function WaitField(props: FieldProps) {
  const [value, set] = useValue(props.path);
  const [wantsValue, setWantsValue] = useState(false);
  const isWorkedOut = wantsValue || textOf(value).includes("{");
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
  }
  const options = Object.fromEntries(actions.map(({ name, label }) => [name, label]));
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
  const isLiquid = textOf(useValue(path)[0]).includes("{");
  const [wantsValue, setWantsValue] = useState(isLiquid);
  const props = { path, label: field.label, hint: field.help };
  const options = field.type === "yes_no" ? { true: "Yes", false: "No" } : optionsOf(field.choices);
  const { set } = useForm();
  if (Object.keys(options).length > 0 && !isLiquid && !wantsValue) {
    return (
      <ChoiceField
        {...props}
        usual={field.default ?? undefined}
        options={{ ...options, "{": "Take it from a value…" }}
        onChoose={(value) => (value === "{" ? setWantsValue(true) : set(path, value))}
      />
    );
  }
  const placeholder = field.default ?? (field.required ? undefined : "Optional");
  return <LooseField {...props} placeholder={placeholder} lines={field.type === "long_text" ? 3 : 1} />;
}
