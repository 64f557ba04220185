// How every state looks. A colour always comes with its own icon, and with words.

import {
  Ban,
  CircleArrowRight,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  CirclePause,
  CircleSlash,
  CircleX,
  Clock,
  Eye,
  Hand,
  LoaderCircle,
  type LucideIcon,
  OctagonX,
  RotateCw,
} from "lucide-react";
import type {
  Class,
  JobItemState,
  JobStatus,
  OperationState,
  OriginKind,
  Run,
  RunStatus,
  StepRow,
  StepStatus,
} from "../bindings";
import "./status.css";

export type Tone = "plain" | "good" | "bad" | "doubt" | "busy";

export type State =
  RunStatus | StepStatus | Class | OperationState | JobStatus | JobItemState | "held" | "set_aside" | "watched";

type Look = { label: string; tone: Tone; icon: LucideIcon };

export const STATES: Record<State, Look> = {
  queued: { label: "Queued", tone: "plain", icon: CircleDashed },
  pending: { label: "Not started", tone: "plain", icon: CircleDashed },
  running: { label: "Running", tone: "busy", icon: LoaderCircle },
  in_progress: { label: "In progress", tone: "busy", icon: LoaderCircle },
  retrying: { label: "Retrying", tone: "busy", icon: RotateCw },
  waiting: { label: "Waiting", tone: "busy", icon: Clock },
  held: { label: "Held", tone: "busy", icon: CirclePause },
  set_aside: { label: "Set aside", tone: "doubt", icon: Hand },
  watched: { label: "Only watched", tone: "plain", icon: Eye },
  paused: { label: "Paused", tone: "doubt", icon: CirclePause },
  succeeded: { label: "Succeeded", tone: "good", icon: CircleCheck },
  completed: { label: "Completed", tone: "good", icon: CircleCheck },
  finished: { label: "Finished", tone: "plain", icon: CircleCheck },
  failed: { label: "Failed", tone: "bad", icon: CircleX },
  not_done: { label: "Not done", tone: "bad", icon: CircleX },
  uncertain: { label: "Uncertain", tone: "doubt", icon: CircleHelp },
  canceled: { label: "Canceled", tone: "plain", icon: Ban },
  skipped: { label: "Skipped", tone: "plain", icon: CircleMinus },
  carried_over: { label: "Carried over", tone: "plain", icon: CircleArrowRight },
  not_executed: { label: "Not executed", tone: "plain", icon: CircleSlash },
  unknown: { label: "Unknown", tone: "doubt", icon: CircleHelp },
  permanent: { label: "Permanent", tone: "bad", icon: OctagonX },
};

/** Its status, unless Reprise holds it, has set it aside, or has only watched. */
export function stateOf({ status, awaits, set_aside, only_watched }: Run): State {
  if (status === "succeeded" && only_watched) return "watched";
  if (status === "failed" && set_aside) return "set_aside";
  return awaits === "outage" || awaits === "workflow" ? "held" : status;
}

/** Its status, unless it was only watched, or is the step at which its run was set aside. */
export function stateOfStep(
  { set_aside, failure, only_watched }: Run,
  { status, step, error, applied }: StepRow,
): State {
  if (only_watched && status === "skipped" && applied) return "watched";
  return set_aside && failure?.step === step && failure.message === error ? "set_aside" : status;
}

export function originOf({ origin, edited }: Run): string {
  return edited && origin.kind === "run_again" ? "Edited and run" : ORIGINS[origin.kind];
}

export const ORIGINS: Record<OriginKind, string> = {
  webhook: "Webhook",
  manual: "Started by hand",
  schedule: "Schedule",
  workflow: "Started by another workflow",
  run_again: "Run again",
  resume: "Resumed",
  event_retry: "Event retry",
};

export function StateIcon({ state }: { state: State }) {
  return <ToneIcon {...STATES[state]} />;
}

export function ToneIcon({ label, tone, icon: Icon }: Look) {
  return (
    <span className="state-icon" data-tone={tone} role="img" aria-label={label} title={label}>
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} />
    </span>
  );
}

export function Badge({ state }: { state: State }) {
  const { label, tone, icon: Icon } = STATES[state];
  return (
    <span className="badge" data-tone={tone}>
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} />
      {label}
    </span>
  );
}

export function Tag({ tone = "plain", icon: Icon, children }: { tone?: Tone; icon?: LucideIcon; children: string }) {
  return (
    <span className="badge tag" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

/** These states, as the choices of a menu. */
export function stateOptions<T extends State>(states: T[]): Record<T, string> {
  return Object.fromEntries(states.map((state) => [state, STATES[state].label])) as Record<T, string>;
}
