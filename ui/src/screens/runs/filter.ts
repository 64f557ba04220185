// The filters of the runs list, as the address holds them and as the engine takes them.

import * as v from "valibot";
import type { Class, RunFilter, RunStatus } from "../../bindings";
import { entries, ORIGINS } from "../../components";
import { ALL_RUNS } from "../../engine";

export const STATUSES: RunStatus[] = ["failed", "succeeded", "running", "waiting", "queued", "canceled"];
export const CLASSES: Class[] = ["not_executed", "unknown", "permanent"];

export const runsSearch = v.partial(
  v.object({
    workflow: v.string(),
    version: v.number(),
    status: v.picklist(STATUSES),
    class: v.picklist(CLASSES),
    origin: v.picklist(entries(ORIGINS).map(([origin]) => origin)),
    needed_retries: v.boolean(),
    only_watched: v.boolean(),
    since: v.string(),
    until: v.string(),
    shop: v.string(),
    job: v.string(),
    cause: v.string(),
    outage: v.string(),
    q: v.string(),
  }),
);

export type RunsSearch = v.InferOutput<typeof runsSearch>;

export function toFilter(search: RunsSearch): RunFilter {
  return { ...ALL_RUNS, ...search, q: search.q?.trim() || null };
}

export function isFiltered(search: RunsSearch): boolean {
  return Object.values(search).some((value) => value !== undefined);
}
