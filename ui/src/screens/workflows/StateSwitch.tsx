// Whether a workflow is on, watching, paused or off.

import * as Menu from "@radix-ui/react-dropdown-menu";
import { useMutation } from "@tanstack/react-query";
import { Archive, Check, ChevronDown, CircleOff, CirclePause, CirclePlay, Eye, type LucideIcon } from "lucide-react";
import { commands, type WorkflowCard, type WorkflowState } from "../../bindings";
import { Button, Confirm, Tag, type Tone, useDialog } from "../../components";
import { ALL_RUNS, useMay } from "../../engine";
import { CancelRunsDialog } from "../jobs/CancelRunsDialog";
import { Failure } from "./cardActions";
import "./workflows.css";

const LOOKS: Record<WorkflowState, { label: string; tone: Tone; icon: LucideIcon }> = {
  on: { label: "On", tone: "good", icon: CirclePlay },
  paused: { label: "Paused", tone: "doubt", icon: CirclePause },
  watching: { label: "Watching", tone: "busy", icon: Eye },
  off: { label: "Off", tone: "plain", icon: CircleOff },
  archived: { label: "Archived", tone: "plain", icon: Archive },
};

const CHOICES: [WorkflowState, string, string][] = [
  ["on", "On", "Each event starts a run."],
  ["watching", "Watch", "Each event shows what it would do. Nothing is sent."],
  ["paused", "Pause", "Events queue up. Nothing starts or goes on."],
  ["off", "Off", "Events start no runs. Those that have begun go on."],
];

export function StateSwitch({ card: { id, name, state, version } }: { card: WorkflowCard }) {
  const filter = { ...ALL_RUNS, workflow: id, only_watched: false };
  const leftOver = useDialog((now: WorkflowState) => (
    <CancelRunsDialog
      filter={filter}
      title={`“${name}” is ${now}. Cancel its ${now === "off" ? "runs too" : "real runs"}?`}
      description="If you keep them, those that its trigger queued are held until it is on again, and the others go on."
    />
  ));
  const set = useMutation({
    async mutationFn(to: WorkflowState) {
      await commands.setWorkflowState(id, to);
      if (to !== "off" && to !== "watching") return;
      const { queued, waiting } = await commands.cancelPlan({ runs: null, filter });
      if (queued + waiting > 0) leftOver.open(to);
    },
  });
  const goingLive = useDialog(() => <GoLiveDialog id={id} name={name} />);
  function choose(to: WorkflowState) {
    if (state === "watching" && to === "on") goingLive.open();
    else if (to !== state) set.mutate(to);
  }
  const mayEdit = useMay("editor");
  if (version === 0) return null;
  const { label, tone, icon: Icon } = LOOKS[state];
  if (state === "archived" || !mayEdit) return <Tag tone={tone} icon={Icon} children={label} />;
  return (
    <>
      <Menu.Root modal={false}>
        <Menu.Trigger asChild>
          <Button className="state-switch" aria-label={`${name}: ${label}`}>
            <Icon className="toned" data-tone={tone} />
            <span className="grow">{label}</span>
            <ChevronDown className="faint" />
          </Button>
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
            {CHOICES.filter(([to]) => to !== "paused" || state !== "watching").map(([to, words, effect]) => (
              <Menu.Item key={to} className="menu-item state-choice" onSelect={() => choose(to)}>
                <span className="grow two-lines">
                  <strong>{words}</strong>
                  <span className="small faint">{effect}</span>
                </span>
                {to === state && <Check />}
              </Menu.Item>
            ))}
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      {leftOver.shown}
      {goingLive.shown}
      <Failure error={set.error} onClose={set.reset} />
    </>
  );
}

/** For a workflow that is watching. */
export function GoLiveDialog({ id, name }: { id: string; name: string }) {
  return (
    <Confirm
      title={`Switch “${name}” on?`}
      description="From now on it sends for real. If Shopify Flow or another app does the same work, turn that off, or it is done twice. The events that were only watched are not handled again."
      action="Switch on"
      onConfirm={() => commands.setWorkflowState(id, "on")}
    />
  );
}
