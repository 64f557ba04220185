// Adding, moving, copying and deleting steps, from a menu or by their keys.

import { ArrowDown, ArrowUp, Copy, CopyPlus, Scissors, Trash2 } from "lucide-react";
import type { KeyboardEvent } from "react";
import type { MenuAction } from "../../../components";
import { type Path, read } from "../file/json";
import { after, everyStep, followed, insert, nudge, type Placed, remove, type Step } from "../file/tree";
import { withCarefulFallbacks, type WorkflowFile } from "../file/tree";
import { kindOf } from "../queries";
import type { Workbench } from "../workbench";

const COMMAND = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl ";

/** It outlasts the editor, so that a step can be taken to another workflow. */
export const clipboard: { step?: Step } = {};

export interface Arranger {
  /** The ids that a new step must not have. Resume matches steps by id, so those of the published version are too. */
  takenIds: () => Set<string>;
  add: (slot: Path, step: Step) => void;
  /** The core gives the copy names of its own. */
  paste: (slot: Path, step: Step, onDone: (id: string) => void) => void;
  actionsOn: (placed: Placed) => MenuAction[];
  onKey: (event: KeyboardEvent, placed: Placed) => void;
}

export function arranger(
  { session, editing, kinds }: Workbench,
  onFocus: (step: string | undefined) => void,
): Arranger {
  const file = () => session.state.file;
  function takenIds() {
    const published = read(editing.published ?? "{}") as WorkflowFile;
    return new Set([...everyStep(published), ...everyStep(file())].map(({ step }) => step.id));
  }
  function withStep(file: WorkflowFile, slot: Path, step: Step) {
    const longer = insert(file, slot, step);
    return kindOf(kinds, step)?.only_tells ? longer : withCarefulFallbacks(longer, slot);
  }
  function add(slot: Path, step: Step) {
    session.edit(withStep(file(), slot, step));
    session.suit(step.id);
  }
  function paste(slot: Path, step: Step, onDone: (id: string) => void) {
    const before = file();
    function locate(draft: WorkflowFile) {
      const path = followed(slot, before, draft);
      return path && { file: withStep(draft, path, step), path };
    }
    // Whoever has gone on to a field meanwhile keeps the cursor.
    const isTyping = () => document.activeElement?.matches("input, [contenteditable]");
    void session.rewrite(locate, { kind: "fit", reserved: [...takenIds()] }, ({ id }) => isTyping() || onDone(id));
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
      { label: "Duplicate", icon: CopyPlus, keys: `${COMMAND}D`, run: () => paste(after(path), step, onFocus) },
      { label: "Copy", icon: Copy, keys: `${COMMAND}C`, run: copy },
      { label: "Cut", icon: Scissors, keys: `${COMMAND}X`, run: () => [copy, drop].forEach((part) => part()) },
      { label: "Delete", icon: Trash2, keys: "Del", run: drop },
    ];
  }
  function onKey(event: KeyboardEvent, placed: Placed) {
    const names: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", Delete: "Del", Backspace: "Del" };
    const held = event.ctrlKey || event.metaKey ? COMMAND : event.altKey ? "Alt " : "";
    const keys = held + (names[event.key] ?? event.key.toUpperCase());
    const pasting = {
      keys: `${COMMAND}V`,
      run: () => clipboard.step && paste(after(placed.path), clipboard.step, onFocus),
    };
    const action = [...actionsOn(placed), pasting].find((action) => action.keys === keys);
    if (!action) return;
    event.preventDefault();
    action.run();
  }
  return { takenIds, add, paste, actionsOn, onKey };
}
