// One field of a connection. A stored secret is never shown, and can be kept, replaced or removed.

import type { FormField } from "../../bindings";
import { Button, Checkbox, Field, Input, optionsOf, Select, ToCopy } from "../../components";
import { KeyFile } from "./KeyFile";

interface SettingFieldProps {
  field: FormField;
  /** Whether the engine holds a secret for it. */
  stored: boolean;
  /** Whether that secret would stay behind, as the connection has a new address. */
  isMoved: boolean;
  isAtFault: boolean;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

export function SettingField(props: SettingFieldProps) {
  const { field, value, onChange } = props;
  const hint = field.hint && <span className="small faint">{field.hint}</span>;
  if (field.control.type === "shown") {
    if (!value) return null;
    return (
      <div className="field whole-row" role="group" aria-label={field.label}>
        <span className="field-label">{field.label}</span>
        <ToCopy text={value} label={`Copy: ${field.label}`} />
        {hint}
      </div>
    );
  }
  if (field.control.type === "flag") {
    return (
      <div className="field whole-row">
        <Checkbox checked={value === "true"} onChange={(on) => onChange(`${on}`)}>
          {field.label}
        </Checkbox>
        {hint}
      </div>
    );
  }
  if (!field.secret || !field.lines) return <TypedField {...props} />;
  return (
    <div className="stack tight">
      <TypedField {...props} />
      <KeyFile onRead={(text) => onChange(text || undefined)} />
    </div>
  );
}

function TypedField({ field, stored, isMoved, isAtFault, value, onChange }: SettingFieldProps) {
  const options = field.control.type === "choice" && field.control.options;
  const removed = stored && value === "";
  const whileStored = isMoved ? "Type it again" : "Stored. Type to replace it";
  const common = {
    value: value ?? "",
    required: field.required || (stored && isMoved && !removed),
    placeholder: removed
      ? "Removed when you save"
      : stored
        ? whileStored
        : (field.placeholder ?? field.usual ?? undefined),
    "aria-invalid": isAtFault,
  };
  const type = (text: string) => onChange(text || undefined);
  const kind =
    field.control.type === "port"
      ? { type: "number", min: 1, max: 65535 }
      : { type: field.secret ? "password" : "text" };
  return (
    <Field label={field.label} hint={field.hint ?? undefined}>
      <span className="inline">
        {options ? (
          <Select value={value ?? field.usual ?? ""} options={optionsOf(options)} onChange={type} />
        ) : field.lines ? (
          <textarea className="input" spellCheck={false} onChange={(event) => type(event.target.value)} {...common} />
        ) : (
          <Input onChange={type} {...kind} {...common} />
        )}
        {stored && <Button onClick={() => onChange(removed ? undefined : "")}>{removed ? "Keep" : "Remove"}</Button>}
      </span>
    </Field>
  );
}
