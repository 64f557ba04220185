// Starts a workflow as a draft: blank, from a template, or as a copy of another.

import * as RadioGroup from "@radix-ui/react-radio-group";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type NewWorkflow, type WorkflowCard } from "../../bindings";
import { Dialog, TextField } from "../../components";
import { useStart } from "../../engine";
import { choicesQuery } from "../workflow/queries";

const BLANK = { id: "blank", name: "Blank workflow", description: "Start with a trigger, and add your own steps." };

function useCreate(describe: () => Promise<Partial<NewWorkflow> & { name: string }>) {
  return useStart("/workflows/$id", async (key) => {
    const workflow = { template: null, file: null, author: null, ...(await describe()) };
    return { id: (await commands.newWorkflow(workflow, key)).workflow };
  });
}

export function NewDialog() {
  const templates = [BLANK, ...(useQuery(choicesQuery).data?.templates ?? [])];
  const [chosen, setChosen] = useState(BLANK.id);
  const [typed, setTyped] = useState<string>();
  const template = templates.find(({ id }) => id === chosen && id !== BLANK.id);
  const name = typed ?? template?.name ?? "New workflow";
  const create = useCreate(() => Promise.resolve({ name, template: template?.id ?? null }));
  return (
    <Dialog
      title="New workflow"
      description="It starts as a draft, and does nothing until you publish it."
      action="Create"
      mutation={create}
    >
      <TextField label="Name" required value={name} onChange={setTyped} />
      <RadioGroup.Root className="templates" aria-label="Start from" value={chosen} onValueChange={setChosen}>
        {templates.map(({ id, name, description }) => (
          <RadioGroup.Item key={id} value={id} className="card column">
            <strong>{name}</strong>
            <span className="small faint">{description}</span>
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
    </Dialog>
  );
}

interface DuplicateProps {
  card: WorkflowCard;
  file: string | undefined;
  onClose: () => void;
}

export function DuplicateDialog({ card, file, onClose }: DuplicateProps) {
  const leavesChangesOut = file === undefined && card.version > 0 && card.has_draft;
  const [name, setName] = useState(`${card.name} (copy)`);
  const create = useCreate(async () => {
    const { published, drafts } = await commands.editing(card.id);
    return { name, file: file ?? published ?? drafts[0]?.file };
  });
  return (
    <Dialog
      title="Duplicate the workflow"
      description={`The copy starts as a draft, and does nothing until you publish it.${leavesChangesOut ? ` It is of version ${card.version}, without the unpublished changes.` : ""}`}
      action="Duplicate"
      mutation={create}
      onClose={onClose}
    >
      <TextField label="Name" required value={name} onChange={setName} />
    </Dialog>
  );
}
