// The command palette: any screen, workflow or run, from the keyboard.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type NavigateOptions, useNavigate } from "@tanstack/react-router";
import { Command } from "cmdk";
import { Search, Workflow } from "lucide-react";
import { useState } from "react";
import { CommandDialog, StateIcon, useClose } from "../components";
import { ALL_RUNS, askingOnce, firstPage, workflowsQuery } from "../engine";
import { useSettled } from "../lib/hooks";
import { usePlaces } from "./places";

const RUNS_SHOWN = 5;

export function Palette() {
  const close = useClose();
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const wanted = typed.trim();
  const q = useSettled(wanted);
  const matches = (name: string) => name.toLowerCase().includes(wanted.toLowerCase());
  const places = usePlaces().filter((place) => matches(place.label));
  const workflows = useQuery(workflowsQuery).data?.filter((workflow) => matches(workflow.name)) ?? [];
  const runs = useQuery({
    ...askingOnce("runs", { ...ALL_RUNS, q }, firstPage(RUNS_SHOWN)),
    enabled: /[\p{L}\p{N}]/u.test(q),
    placeholderData: keepPreviousData,
  });

  const go = (target: NavigateOptions) => () => void navigate(target).then(close);

  return (
    <CommandDialog
      label="Search"
      placeholder="Go to a screen, a workflow or an order…"
      value={typed}
      onChange={setTyped}
    >
      {places.length > 0 && (
        <Command.Group heading="Screens">
          {places.map(({ to, label, icon: Icon, key }) => (
            <Command.Item key={to} value={to} className="menu-item" onSelect={go({ to })}>
              <Icon />
              <span className="grow">{label}</span>
              <kbd>G {key.toUpperCase()}</kbd>
            </Command.Item>
          ))}
        </Command.Group>
      )}
      {workflows.length > 0 && (
        <Command.Group heading="Workflows">
          {workflows.map(({ id, name }) => (
            <Command.Item
              key={id}
              value={`workflow ${id}`}
              className="menu-item"
              onSelect={go({ to: "/workflows/$id", params: { id } })}
            >
              <Workflow />
              <span className="clip">{name}</span>
            </Command.Item>
          ))}
        </Command.Group>
      )}
      {wanted && (
        <Command.Group heading="Runs">
          <Command.Item value="all runs" className="menu-item" onSelect={go({ to: "/runs", search: { q: wanted } })}>
            <Search />
            <span className="clip">All runs that match “{wanted}”</span>
          </Command.Item>
          {runs.data?.items.map(({ id, status, subject, workflow_name, summary }) => (
            <Command.Item key={id} value={id} className="menu-item" onSelect={go({ to: "/runs/$id", params: { id } })}>
              <StateIcon state={status} />
              <span className="clip">{subject}</span>
              <span className="clip grow faint">{workflow_name}</span>
              <span className="clip faint">{summary}</span>
            </Command.Item>
          ))}
        </Command.Group>
      )}
    </CommandDialog>
  );
}
