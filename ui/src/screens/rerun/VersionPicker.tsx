// The choice between a workflow's latest version and the one that a run used.

import type { VersionChoice } from "../../bindings";
import { Segments } from "../../components";

interface VersionPickerProps {
  latest: number;
  original: number;
  value: VersionChoice;
  onChange: (version: VersionChoice) => void;
}

export function VersionPicker({ latest, original, ...choice }: VersionPickerProps) {
  if (latest === original) return null;
  const options = { latest: `Latest version (v${latest})`, original: `Original version (v${original})` };
  return <Segments label="Version" options={options} {...choice} />;
}
