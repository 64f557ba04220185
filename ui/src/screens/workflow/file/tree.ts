// Finding, adding, moving and copying steps among branches, loops and fallbacks.

import { at, isObject, type Json, type JsonObject, type Path, spelled, startsWith, textOf, withValue } from "./json";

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

export const FALLBACK = ["if_it_fails", "fallback"];
const STEP_READ = /([^\w.-]steps)(?:\.([\w-]+)|\[\s*["']([\w-]+)["']\s*\])/g;
const ONLY_TELLING = ["send_email", "log", "wait", "condition", "fail_run"];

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
export function withCarefulFallbacks(file: WorkflowFile, slot: Path, step: Step): WorkflowFile {
  if (ONLY_TELLING.includes(step.kind)) return file;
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

/** Gives steps new ids, also where templates read their results. */
export function renamed(file: WorkflowFile, ids: ReadonlyMap<string, string>): WorkflowFile {
  const inLiquid = (liquid: string) =>
    liquid.replace(STEP_READ, (whole, before: string, dotted?: string, quoted?: string) => {
      const id = ids.get(dotted ?? quoted ?? "");
      return id === undefined ? whole : before + spelled(id);
    });
  function rewrite(value: Json | undefined): Json | undefined {
    if (typeof value === "string") return value.replace(/\{\{.*?\}\}|\{%.*?%\}/gs, inLiquid);
    if (Array.isArray(value)) return value.map(rewrite) as Json[];
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, rewrite(inner)]));
  }
  return everyStep(file).reduce(
    (file, { step, path }) => withValue(file, [...path, "id"], ids.get(step.id) ?? step.id),
    rewrite(file) as WorkflowFile,
  );
}

/** The step as it can be put into this file. A copy's once-only action is its own, or it would be skipped as done. */
export function fitted(step: Step, file: WorkflowFile, reserved: ReadonlySet<string>): Step {
  const present = everyStep(file).map(({ step }) => step);
  const [used, taken] = [new Set(present.map(({ id }) => id)), new Set([...reserved, ...present.map(({ id }) => id)])];
  const [ids, newActions] = [new Map<string, string>(), new Map<string, string>()];
  const actionOf = (step: Step) => textOf(at(step, ["once", "action"]));
  let holder: WorkflowFile = { steps: [step] };
  everyStep(holder).forEach(({ step }) => taken.add(step.id));
  const usedActions = new Set(present.map(actionOf));
  const takenActions = new Set([...usedActions, ...everyStep(holder).map(({ step }) => actionOf(step))]);
  for (const { step, path } of everyStep(holder)) {
    const action = actionOf(step);
    if (action && usedActions.has(action)) {
      // Steps that shared an action in the original share one in the copy.
      const own = newActions.get(action) ?? freeId(action, takenActions);
      newActions.set(action, own);
      takenActions.add(own);
      holder = withValue(holder, [...path, "once", "action"], own);
    }
    if (!used.has(step.id)) continue;
    ids.set(step.id, freeId(step.id, taken));
    taken.add(ids.get(step.id) as string);
  }
  return stepsAt(renamed(holder, ids), ["steps"])[0] as Step;
}

/** The steps around a path, outermost first, each with the name of the branch that leads on. */
export function ancestors(file: WorkflowFile, path: Path): (Placed & { branch: unknown })[] {
  const around = everyStep(file).filter((other) => other.path.length < path.length && startsWith(path, other.path));
  return around.map((other) => ({ ...other, branch: path[other.path.length] }));
}

/** The steps whose results can be there when the one at this path runs. */
export function earlierSteps(file: WorkflowFile, path: Path, list: Path = ["steps"]): Step[] {
  const isAround = startsWith(path, list);
  return stepsAt(file, list).flatMap((step, index) => {
    const own = isAround ? Number(path[list.length]) : Infinity;
    if (index > own) return [];
    const branches = branchesOf(step).map((branch) => [...list, index, ...branch]);
    const open = branches.filter((branch) => (index === own ? startsWith(path, branch) : step.kind === "condition"));
    const hasResult = index < own || (step.kind === "condition" && open.length > 0);
    return [...(hasResult ? [step] : []), ...open.flatMap((branch) => earlierSteps(file, path, branch))];
  });
}
