// Makes a draft of a workflow file.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../../bindings";
import { Dialog, FileField, fileName, Notice, TextField } from "../../components";
import { useStart, workflowsQuery } from "../../engine";

export function ImportDialog() {
  const [file, setFile] = useState("");
  const [typedId, setTypedId] = useState<string>();
  const id = typedId ?? fileName(file).replace(/\.json$/i, "");
  const replaced = useQuery(workflowsQuery).data?.find((workflow) => workflow.id === id);
  const draft = useStart("/workflows/$id", () => commands.importWorkflow(id, file).then(() => ({ id })));

  return (
    <Dialog
      title="Import a workflow"
      description="It opens as a draft, and handles no event until you publish it."
      action="Import"
      mutation={draft}
    >
      <FileField label="Workflow file" endings={["json"]} value={file} onChange={setFile} />
      <TextField
        label="Short name"
        hint="Other workflows and the command line know it by this name."
        required
        value={id}
        onChange={setTypedId}
      />
      {replaced && (
        <Notice tone="doubt">
          This becomes a draft of “{replaced.name}”, which goes on as it is until you publish.
        </Notice>
      )}
    </Dialog>
  );
}
