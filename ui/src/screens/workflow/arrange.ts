// Adding, moving, copying and deleting steps, from a menu or by their keys.

import { ArrowDown, ArrowUp, Copy, CopyPlus, Scissors, Trash2 } from "lucide-react";
import type { KeyboardEvent } from "react";
import type { MenuAction } from "../../components/ActionMenu";
import { type Path, read } from "./file/json";
import {
  after,
  everyStep,
  fitted,
  insert,
  nudge,
  type Placed,
  remove,
  type Step,
  withCarefulFallbacks,
} from "./file/tree";
import type { WorkflowFile } from "./file/tree";
import type { Workbench } from "./workbench";

const COMMAND = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl ";

/** It outlasts the editor, so that a step can be taken to another workflow. */
export const clipboard: { step?: Step } = {};

export interface Arranger {
  /** The ids that a new step must not have. Resume matches steps by id, so those of the published version are too. */
  takenIds: () => Set<string>;
  put: (slot: Path, step: Step) => string;
  actionsOn: (placed: Placed) => MenuAction[];
  onKey: (event: KeyboardEvent, placed: Placed) => void;
}

export function arranger({ session, editing }: Workbench, onFocus: (step: string | undefined) => void): Arranger {
  const file = () => session.state.file;
  function takenIds() {
    const published = read(editing.published ?? "{}") as WorkflowFile;
    return new Set([...everyStep(published), ...everyStep(file())].map(({ step }) => step.id));
  }
  function put(slot: Path, given: Step) {
    const step = fitted(given, file(), takenIds());
    session.edit(withCarefulFallbacks(insert(file(), slot, step), slot, step));
    return step.id;
  }
  function actionsOn(placed: Placed): MenuAction[] {
    const { step, path } = placed;
    function shift(by: 1 | -1) {
      session.edit(nudge(file(), placed, by));
      onFocus(step.id);
    }
    function drop() {
      const all = everyStep(file());
      session.edit(remove(file(), path));
      onFocus(all[all.findIndex((other) => other.step === step) - 1]?.step.id);
    }
    const copy = () => (clipboard.step = step);
    return [
      { label: "Move up", icon: ArrowUp, keys: "Alt ↑", run: () => shift(-1) },
      { label: "Move down", icon: ArrowDown, keys: "Alt ↓", run: () => shift(1) },
      { label: "Duplicate", icon: CopyPlus, keys: `${COMMAND}D`, run: () => onFocus(put(after(path), step)) },
      { label: "Copy", icon: Copy, keys: `${COMMAND}C`, run: copy },
      { label: "Cut", icon: Scissors, keys: `${COMMAND}X`, run: () => [copy, drop].forEach((part) => part()) },
      { label: "Delete", icon: Trash2, keys: "Del", run: drop },
    ];
  }
  function onKey(event: KeyboardEvent, placed: Placed) {
    const names: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", Delete: "Del", Backspace: "Del" };
    const held = event.ctrlKey || event.metaKey ? COMMAND : event.altKey ? "Alt " : "";
    const keys = held + (names[event.key] ?? event.key.toUpperCase());
    const paste = {
      keys: `${COMMAND}V`,
      run: () => clipboard.step && onFocus(put(after(placed.path), clipboard.step)),
    };
    const action = [...actionsOn(placed), paste].find((action) => action.keys === keys);
    if (!action) return;
    event.preventDefault();
    action.run();
  }
  return { takenIds, put, actionsOn, onKey };
}
