// One field of a connection. A stored secret is never shown, and can be kept, replaced or removed.

import { Button, Field, Input, Select } from "../../components/controls";
import type { FieldSpec } from "./kinds";

interface SettingFieldProps {
  field: FieldSpec;
  /** Whether the engine holds a secret for it. */
  stored: boolean;
  /** Whether that secret would stay behind, as the connection has a new address. */
  isMoved: boolean;
  isAtFault: boolean;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

export function SettingField({ field, stored, isMoved, isAtFault, value, onChange }: SettingFieldProps) {
  const removed = stored && value === "";
  const whileStored = isMoved ? "Type it again" : "Stored. Type to replace it";
  const common = {
    value: value ?? "",
    required: field.required ?? (stored && isMoved && !removed),
    placeholder: removed ? "Removed when you save" : stored ? whileStored : field.placeholder,
    "aria-invalid": isAtFault,
  };
  const type = (text: string) => onChange(text || undefined);
  const kind =
    field.type === "port" ? { type: "number", min: 1, max: 65535 } : { type: field.secret ? "password" : "text" };
  return (
    <Field label={field.label} hint={field.hint}>
      <span className="inline">
        {field.options ? (
          <Select value={value ?? ""} options={field.options} onChange={type} />
        ) : field.multiline ? (
          <textarea className="input" spellCheck={false} onChange={(event) => type(event.target.value)} {...common} />
        ) : (
          <Input onChange={type} {...kind} {...common} />
        )}
        {stored && <Button onClick={() => onChange(removed ? undefined : "")}>{removed ? "Keep" : "Remove"}</Button>}
      </span>
    </Field>
  );
}
