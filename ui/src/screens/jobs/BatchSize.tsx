// How many runs a job starts at a time.

import { Input } from "../../components";

/** An empty field leaves the size to the engine. */
export function BatchSize({ value, onChange }: { value: number | null; onChange: (size: number | null) => void }) {
  return (
    <label className="inline soft batch-size">
      Batch size
      <Input
        inputMode="numeric"
        placeholder="Default"
        maxLength={9}
        value={value ?? ""}
        onChange={(text) => /^\d*$/.test(text) && onChange(text ? Number(text) : null)}
      />
    </label>
  );
}
