// The editor's questions to the engine.

import { queryOptions, useQuery } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { commands, type FieldInFile, type ServiceAction, type StepKind, type ValueSearch } from "../../bindings";
import { iconOf } from "../../components";
import { askedOnce, asking } from "../../engine";
import { at, type Json, textOf, write } from "./file/json";
import { everyStep, type WorkflowFile } from "./file/tree";

const unchanging = { meta: askedOnce.meta, staleTime: Infinity };

export interface Kind extends StepKind {
  Icon: LucideIcon;
  /** For the kind that calls other services: each thing that it can do there, as a kind of its own. */
  variants?: Kind[];
  /** Set for one of those. */
  action?: ServiceAction;
}

const NO_KINDS: ReadonlyMap<string, Kind> = new Map();

export const choicesQuery = queryOptions({ ...asking("choices"), ...unchanging });

function asKind(kind: StepKind, actions: ServiceAction[]): Kind {
  const own = { ...kind, Icon: iconOf(kind.icon) };
  if (!kind.form.some(({ control }) => control.type === "service_action")) return own;
  const variants = actions.map((action) => {
    const { service_label: label, icon, outputs, only_tells } = action;
    return { ...kind, label, Icon: iconOf(icon), outputs, only_tells, action };
  });
  return { ...own, variants };
}

/** The kind of a step or a lookup. One that calls a service has that service's name, icon and outputs. */
export function kindOf(kinds: ReadonlyMap<string, Kind>, step: Json | undefined): Kind | undefined {
  const kind = kinds.get(textOf(at(step, ["kind"])));
  return kind?.variants?.find(({ action }) => action?.name === at(step, ["action"])) ?? kind;
}

export const kindsQuery = queryOptions({
  queryKey: ["kinds"],
  async queryFn() {
    const [{ steps, ...others }, actions] = await Promise.all([commands.kinds(), commands.serviceActions()]);
    return { ...others, steps: new Map(steps.map((kind) => [kind.name, asKind(kind, actions.items)])) };
  },
  ...unchanging,
});

/** By name, in the order of "Add a step". */
export function useKinds(): ReadonlyMap<string, Kind> {
  return useQuery(kindsQuery).data?.steps ?? NO_KINDS;
}

export const actionsQuery = queryOptions({
  queryKey: ["actions"],
  queryFn: async () => (await commands.actions()).items,
  ...unchanging,
});

/** The answer goes by where the steps stand, so typing in a field does not ask again. */
export function scopeQuery(file: WorkflowFile, step: string) {
  const places = everyStep(file).map(({ step, path }) => [step.id, path]);
  const queryFn = () => commands.scope({ file: write(file), step });
  return queryOptions({ queryKey: ["scope", step, places], queryFn, ...askedOnce });
}

/** The draft cannot change while the picker is open, so it is no part of the key. */
export function offeredQuery(at: FieldInFile, search: Omit<ValueSearch, "at">) {
  const queryFn = () => commands.offeredValues({ at, ...search });
  return queryOptions({ queryKey: ["offeredValues", at.step, at.field, search], queryFn, ...askedOnce });
}

export function mutationsQuery(words: string) {
  return queryOptions({ ...asking("mutations", words || null), ...unchanging, select: ({ items }) => items });
}

export function inputFieldsQuery(of: string) {
  return queryOptions({ ...asking("inputFields", of), ...unchanging, select: ({ items }) => items });
}

export function versionQuery(id: string, version: number) {
  return queryOptions({ ...asking("versionFile", id, version), ...unchanging });
}
