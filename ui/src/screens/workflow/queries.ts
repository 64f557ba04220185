// The editor's questions to the engine.

import { queryOptions, useQuery } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { commands, type FilePair, type StepKind } from "../../bindings";
import { iconOf } from "../../components/icon";
import { askedOnce } from "../../engine/live";
import { write } from "./file/json";
import { everyStep, type WorkflowFile } from "./file/tree";

const unchanging = { meta: askedOnce.meta, staleTime: Infinity };

export type Kind = StepKind & { Icon: LucideIcon };
const NO_KINDS: ReadonlyMap<string, Kind> = new Map();

export const choicesQuery = queryOptions({ queryKey: ["choices"], queryFn: commands.choices, ...unchanging });

export const kindsQuery = queryOptions({
  queryKey: ["kinds"],
  async queryFn() {
    const { steps, ...others } = await commands.kinds();
    return { ...others, steps: new Map(steps.map((kind) => [kind.name, { ...kind, Icon: iconOf(kind.icon) }])) };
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

export function checkQuery(id: string, file: string) {
  return queryOptions({ queryKey: ["check", id, file], queryFn: () => commands.check(id, file), ...askedOnce });
}

/** The answer goes by where the steps stand, so typing in a field does not ask again. */
export function scopeQuery(file: WorkflowFile, step: string) {
  const places = everyStep(file).map(({ step, path }) => [step.id, path]);
  const queryFn = () => commands.scope({ file: write(file), step });
  return queryOptions({ queryKey: ["scope", step, places], queryFn, ...askedOnce });
}

export function compareQuery(files: FilePair) {
  return queryOptions({ queryKey: ["compare", files], queryFn: () => commands.compare(files), ...askedOnce });
}

export function versionQuery(id: string, version: number) {
  return queryOptions({
    queryKey: ["version", id, version],
    queryFn: () => commands.versionFile(id, version),
    ...unchanging,
  });
}
