// Finding, adding, moving and copying steps among branches, loops and fallbacks.

import { at, type Json, type JsonObject, type Path, startsWith, textOf, withValue } from "./json";

export type WorkflowFile = JsonObject;
export interface Step extends JsonObject {
  id: string;
  kind: string;
}
/** A step, and its path: that of the list that it is in, and then its index. */
export interface Placed {
  step: Step;
  path: Path;
}

/** The kind of a step that stands for one which could not be imported. */
export const UNFINISHED = "unfinished";
export const FALLBACK = ["if_it_fails", "fallback"];

export function titleOf(step: Step): string {
  return textOf(step.title).trim() || step.id;
}

/** Where a step keeps the steps inside it. */
function branchesOf({ kind }: Step): Path[] {
  return kind === "condition" ? [["then"], ["else"]] : kind === "repeat_for_each" ? [["steps"]] : [FALLBACK];
}

export function stepsAt(owner: Json, list: Path): Step[] {
  const steps = at(owner, list);
  return Array.isArray(steps) ? (steps as Step[]) : [];
}

/** In reading order. */
export function everyStep(file: WorkflowFile, list: Path = ["steps"]): Placed[] {
  return stepsAt(file, list).flatMap((step, index) => [
    { step, path: [...list, index] },
    ...branchesOf(step).flatMap((branch) => everyStep(file, [...list, index, ...branch])),
  ]);
}

export function find(file: WorkflowFile, id: string | undefined): Placed | undefined {
  return everyStep(file).find(({ step }) => step.id === id);
}

export function after(path: Path): Path {
  return path.with(-1, Number(path.at(-1)) + 1);
}

export function insert(file: WorkflowFile, slot: Path, step: Step): WorkflowFile {
  const list = slot.slice(0, -1);
  return withValue(file, list, stepsAt(file, list).toSpliced(Number(slot.at(-1)), 0, step));
}

/** A new fallback step that may do the work waits for the review, unless the author has chosen. */
export function withCarefulFallbacks(file: WorkflowFile, slot: Path): WorkflowFile {
  const settings = ancestors(file, slot)
    .filter(({ branch }) => branch === FALLBACK[0])
    .map(({ path }) => [...path, "if_it_fails", "fallback_after"]);
  return settings.reduce((file, path) => withValue(file, path, at(file, path) ?? "review"), file);
}

export function remove(file: WorkflowFile, path: Path): WorkflowFile {
  return withValue(file, path, undefined);
}

/** A step cannot move into itself. */
export function move(file: WorkflowFile, { step, path }: Placed, slot: Path): WorkflowFile {
  if (startsWith(slot, path)) return file;
  const gap = { id: "", kind: "" };
  const doubled = insert(withValue(file, path, gap), slot, step);
  return remove(doubled, everyStep(doubled).find((placed) => placed.step === gap)?.path ?? path);
}

/** Moves a step to the place before or after its own, into and out of branches. */
export function nudge(file: WorkflowFile, { step, path }: Placed, by: 1 | -1): WorkflowFile {
  const without = remove(file, path);
  function slots(list: Path): Path[] {
    const steps = stepsAt(without, list);
    const isClosed = steps.length === 0 && list.at(-1) === "fallback" && !startsWith(path, list);
    const inside = steps.flatMap((step, index) => [
      [...list, index],
      ...branchesOf(step).flatMap((branch) => slots([...list, index, ...branch])),
    ]);
    return isClosed ? [] : [...inside, [...list, steps.length]];
  }
  const all = slots(["steps"]);
  const slot = all[all.findIndex((slot) => slot.join() === path.join()) + by];
  return slot ? insert(without, slot, step) : file;
}

export function freeId(wanted: string, taken: ReadonlySet<string>): string {
  const stem = wanted.replace(/_\d+$/, "").slice(0, 58);
  let id = wanted;
  for (let count = 2; taken.has(id); count++) id = `${stem}_${count}`;
  return id;
}

/** The steps around a path, outermost first, each with the name of the branch that leads on. */
export function ancestors(file: WorkflowFile, path: Path): (Placed & { branch: unknown })[] {
  const around = everyStep(file).filter((other) => other.path.length < path.length && startsWith(path, other.path));
  return around.map((other) => ({ ...other, branch: path[other.path.length] }));
}

/** Where a slot of one file is in a later one, unless the step that it was in has gone. */
export function followed(slot: Path, before: WorkflowFile, now: WorkflowFile): Path | undefined {
  const owner = ancestors(before, slot).at(-1);
  const path = owner ? find(now, owner.step.id)?.path : [];
  const list = path && [...path, ...slot.slice(owner?.path.length, -1)];
  return list && [...list, Math.min(Number(slot.at(-1)), stepsAt(now, list).length)];
}
