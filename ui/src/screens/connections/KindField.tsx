// The choice among the kinds of connection, under their headings.

import { Field, Select } from "../../components";
import { byHeading } from "../../lib/search";
import type { Kind } from "./settings";

interface KindFieldProps {
  kinds: Kind[];
  value: string;
  onChange: (kind: string) => void;
}

export function KindField({ kinds, ...choice }: KindFieldProps) {
  return (
    <Field label="Kind">
      <Select<string> options={{}} {...choice}>
        {byHeading(kinds.map((form) => ({ ...form, heading: form.group ?? "" }))).map(([heading, kinds]) => (
          <optgroup key={heading} label={heading}>
            {kinds.map(({ kind, label }) => (
              <option key={kind} value={kind}>
                {label}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
    </Field>
  );
}
