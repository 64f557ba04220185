// The command palette: any screen, workflow or run, from the keyboard.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type NavigateOptions, useNavigate } from "@tanstack/react-router";
import { Command } from "cmdk";
import { Search, Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { StateIcon } from "../components/status";
import { ALL_RUNS, askingOnce, workflowsQuery } from "../engine/queries";
import { useSettled } from "../lib/hooks";
import { usePlaces } from "./places";
import "../components/overlay.css";

const RUNS_SHOWN = 5;

export function Palette({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const wanted = typed.trim();
  const q = useSettled(wanted);
  const matches = (name: string) => name.toLowerCase().includes(wanted.toLowerCase());
  const places = usePlaces().filter((place) => matches(place.label));
  const workflows = useQuery(workflowsQuery).data?.filter((workflow) => matches(workflow.name)) ?? [];
  const runs = useQuery({
    ...askingOnce("runs", { ...ALL_RUNS, q }, { limit: RUNS_SHOWN, cursor: null }),
    enabled: /[\p{L}\p{N}]/u.test(q),
    placeholderData: keepPreviousData,
  });

  const item = (id: string, target: NavigateOptions, content: ReactNode) => (
    <Command.Item key={id} value={id} className="menu-item" onSelect={() => void navigate(target).then(onClose)}>
      {content}
    </Command.Item>
  );

  return (
    <Command.Dialog
      open
      onOpenChange={onClose}
      label="Search"
      shouldFilter={false}
      loop
      overlayClassName="scrim"
      contentClassName="dialog palette"
    >
      <Command.Input placeholder="Go to a screen, a workflow or an order…" value={typed} onValueChange={setTyped} />
      <Command.List>
        {places.length > 0 && (
          <Command.Group heading="Screens">
            {places.map(({ to, label, icon: Icon, key }) =>
              item(
                to,
                { to },
                <>
                  <Icon />
                  <span className="grow">{label}</span>
                  <kbd>G {key.toUpperCase()}</kbd>
                </>,
              ),
            )}
          </Command.Group>
        )}
        {workflows.length > 0 && (
          <Command.Group heading="Workflows">
            {workflows.map(({ id, name }) =>
              item(
                `workflow ${id}`,
                { to: "/workflows/$id", params: { id } },
                <>
                  <Workflow />
                  <span className="clip">{name}</span>
                </>,
              ),
            )}
          </Command.Group>
        )}
        {wanted && (
          <Command.Group heading="Runs">
            {item(
              "all runs",
              { to: "/runs", search: { q: wanted } },
              <>
                <Search />
                <span className="clip">All runs that match “{wanted}”</span>
              </>,
            )}
            {runs.data?.items.map(({ id, status, subject, workflow_name, summary }) =>
              item(
                id,
                { to: "/runs/$id", params: { id } },
                <>
                  <StateIcon state={status} />
                  <span className="clip">{subject}</span>
                  <span className="clip grow faint">{workflow_name}</span>
                  <span className="clip faint">{summary}</span>
                </>,
              ),
            )}
          </Command.Group>
        )}
      </Command.List>
    </Command.Dialog>
  );
}
