// Saves the chosen runs, or all that match, as a file.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type ExportFormat, type RunFilter } from "../../bindings";
import { Dialog, Segments, useClose } from "../../components";
import { count } from "../../lib/format";

const FORMATS: Record<ExportFormat, string> = { csv: "CSV, for a spreadsheet", jsonl: "JSON Lines, for a program" };

interface ExportDialogProps {
  /** The chosen runs. With none, the filter decides. */
  runs: string[];
  filter: RunFilter;
  /** What the filter matches, in words: "12 runs". */
  matching: string;
}

export function ExportDialog({ runs, filter, matching }: ExportDialogProps) {
  const close = useClose();
  const [format, setFormat] = useState<ExportFormat>("csv");
  const save = useMutation({
    mutationFn: () =>
      commands.exportRuns(runs.length ? { format, runs, filter: null } : { format, runs: null, filter }),
    onSuccess: (saved) => saved && close(),
  });
  return (
    <Dialog
      title={`Export ${runs.length ? count(runs.length, "run") : matching}`}
      description="One line for each run, with its outcome and its error. Events and outputs are left out."
      action="Save as…"
      mutation={save}
    >
      <Segments label="Format" value={format} options={FORMATS} onChange={setFormat} />
    </Dialog>
  );
}
