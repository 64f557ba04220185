// Data of any shape, as rows of names and values. Those who prefer to can edit it as JSON.

import { LosslessNumber } from "lossless-json";
import { Plus, Trash2, X } from "lucide-react";
import { useState } from "react";
import { ActionMenu, Button, Input, Select, TextButton } from "../../../components";
import { ScriptCode } from "../code/lazy";
import { at, isContainer, isObject, type Json, type JsonObject, keyOf, nameOf, number, type Path } from "../file/json";
import { textOf, tryRead, write } from "../file/json";
import { type FieldProps, Frame, LiquidField, NumberInput } from "./fields";
import { Remarks } from "./findings";
import { findingsAt, useForm, useValue } from "./form";
import { LiquidInput } from "./LiquidInput";

const TYPES: [string, Json][] = [
  ["text or a value", ""],
  ["a number", number(0)],
  ["yes or no", true],
  ["a group of fields", {}],
  ["a list", []],
  ["empty", null],
];

interface DataProps extends FieldProps {
  /** The shape that it has while it is not set. */
  empty?: Json[] | JsonObject;
  /** Set when all that it holds is text, as with headers. */
  textOnly?: boolean;
  /** What one row is called. */
  noun?: string;
}

export function DataField({ empty = {}, textOnly, noun, ...props }: DataProps) {
  const [value, set] = useValue(props.path);
  const { unread } = useForm();
  const isUnread = unread?.at(props.path) !== undefined;
  const [asJson, setAsJson] = useState(isUnread);
  if (isUnread && !asJson) setAsJson(true);
  function switchView() {
    if (isUnread) unread?.keep(props.path, undefined);
    setAsJson(!asJson);
  }
  const toggle = !textOnly && (
    <TextButton onClick={switchView}>
      {isUnread ? "Drop this text" : asJson ? "Edit as fields" : "Edit as JSON"}
    </TextButton>
  );
  const shown = value === undefined ? empty : value;
  return (
    <Frame {...props} isGroup isNested={!asJson} aside={toggle}>
      {asJson ? (
        <JsonText path={props.path} label={props.label} value={shown} onChange={set} />
      ) : isContainer(shown) ? (
        <Rows path={props.path} label={props.label} container={shown} textOnly={textOnly} noun={noun} />
      ) : (
        <Plain path={props.path} label={props.label} />
      )}
    </Frame>
  );
}

/** A field that is usually text, but that a file may have given a list or a group. */
export function LooseField(props: Parameters<typeof LiquidField>[0]) {
  const { subject, unread } = useForm();
  const isData = isContainer(at(subject, props.path)) || unread?.at(props.path) !== undefined;
  return isData ? <DataField {...props} /> : <LiquidField {...props} />;
}

interface JsonTextProps extends Pick<FieldProps, "path" | "label"> {
  value: Json;
  onChange: (value: Json) => void;
}

/** Text keeps the layout that it was typed in only while it says what the draft does, which Undo can change. */
function JsonText({ path, label, value, onChange }: JsonTextProps) {
  const { unread } = useForm();
  const [typed, setTyped] = useState<{ text: string; says: string }>();
  function type(text: string) {
    const parsed = tryRead(text);
    if (parsed === undefined) return unread?.keep(path, text);
    setTyped({ text, says: write(parsed) });
    unread?.keep(path, undefined);
    onChange(parsed);
  }
  const text = unread?.at(path) ?? (typed?.says === write(value) ? typed.text : write(value, 2));
  return <ScriptCode as="json" label={label} lines={5} value={text} onChange={type} />;
}

interface RowsProps extends Pick<DataProps, "path" | "label" | "textOnly" | "noun"> {
  container: Json[] | JsonObject;
}

export function Rows({ path, label, container, textOnly, noun }: RowsProps) {
  const { set, findings } = useForm();
  const isList = Array.isArray(container);
  const rows: [string | number, Json | undefined][] = isList ? [...container.entries()] : Object.entries(container);
  const rename = (index: number, name: string) =>
    set(path, Object.fromEntries(rows.map(([key, value], at) => [at === index ? keyOf(name) : key, value])));
  return (
    <div className="data-rows column">
      {rows.map(([key, value], index) => {
        const [inner, name] = [[...path, key], `${label} ${index + 1}`];
        const remove = () => set(inner, undefined);
        const retype = TYPES.map(([type, fresh]) => ({ label: `Make it ${type}`, run: () => set(inner, fresh) }));
        return (
          <div key={index} className="field">
            <div className="data-row">
              {isObject(container) && (
                <Name
                  label={`${name}: name`}
                  name={nameOf(key)}
                  isTaken={(name) => keyOf(name) !== key && Object.hasOwn(container, keyOf(name))}
                  onChange={(name) => rename(index, name)}
                />
              )}
              <Plain path={inner} label={name} />
              {textOnly ? (
                <Button look="quiet" icon={X} aria-label={`Remove ${name}`} onClick={remove} />
              ) : (
                <ActionMenu
                  label={`Change ${name}`}
                  actions={[...retype, { label: "Remove", icon: Trash2, run: remove }]}
                />
              )}
            </div>
            <Remarks findings={findingsAt(findings, inner, true)} />
            {isContainer(value) && <Rows path={inner} label={name} container={value} />}
          </div>
        );
      })}
      <Button
        look="quiet"
        className="add-more"
        icon={Plus}
        disabled={Object.hasOwn(container, "")}
        onClick={() => set(path, isList ? [...container, ""] : { ...container, "": "" })}
      >
        {`Add ${noun ?? (isList ? "an item" : "a field")}`}
      </Button>
    </div>
  );
}

interface NameProps {
  label: string;
  name: string;
  isTaken: (name: string) => boolean;
  onChange: (name: string) => void;
}

/** A name that another row has is not passed on, as it would replace that row. */
function Name({ label, name, isTaken, onChange }: NameProps) {
  const [clash, setClash] = useState<string>();
  function type(text: string) {
    setClash(isTaken(text) ? text : undefined);
    if (!isTaken(text)) onChange(text);
  }
  return (
    <Input
      className="input data-name"
      aria-label={label}
      aria-invalid={clash !== undefined}
      title={clash === undefined ? name : "Another row has this name"}
      placeholder="Name"
      autoFocus={name === ""}
      value={clash ?? name}
      onChange={type}
      onBlur={() => setClash(undefined)}
    />
  );
}

function Plain({ path, label }: { path: Path; label: string }) {
  const [value, set] = useValue(path);
  const { unread } = useForm();
  if (value === null || isContainer(value)) {
    return <span className="data-type faint">{value === null ? "Empty" : isObject(value) ? "Group" : "List"}</span>;
  }
  if (value instanceof LosslessNumber) {
    const type = (to: Json | undefined) => {
      unread?.keep(path, to instanceof LosslessNumber ? undefined : textOf(to), "number");
      if (to instanceof LosslessNumber) set(to);
    };
    return <NumberInput aria-label={label} value={unread?.at(path) ?? value} onChange={type} />;
  }
  if (typeof value === "boolean") {
    const options = { true: "Yes", false: "No" };
    return <Select aria-label={label} value={`${value}`} options={options} onChange={(to) => set(to === "true")} />;
  }
  return (
    <LiquidInput path={path} label={label} placeholder="Value" value={textOf(value)} onChange={(text) => set(text)} />
  );
}
