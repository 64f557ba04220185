// The questions that more than one screen asks the engine.

import {
  queryOptions,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useQuery,
  useSuspenseQuery,
} from "@tanstack/react-query";
import { commands, type Page, type Paging, type RetryJob, type ReviewFilter, type RunFilter } from "../bindings";
import { askedOnce } from "./live";

const PAGE_SIZE = 100;

type Commands = typeof commands;
type Answer<Name extends keyof Commands> = Awaited<ReturnType<Commands[Name]>>;

function call<Result>(name: keyof Commands, given: unknown[]): Promise<Result> {
  return (commands[name] as (...given: unknown[]) => Promise<Result>)(...given);
}

/** The query for a command. It is asked again when something that the command reads has changed. */
export function asking<Name extends keyof Commands>(name: Name, ...given: Parameters<Commands[Name]>) {
  return queryOptions({ queryKey: [name, ...given], queryFn: () => call<Answer<Name>>(name, given) });
}

/** Likewise, but asked once each time that it appears. */
export function askingOnce<Name extends keyof Commands>(name: Name, ...given: Parameters<Commands[Name]>) {
  return queryOptions({
    queryKey: [name, ...given, "once"],
    queryFn: () => call<Answer<Name>>(name, given),
    ...askedOnce,
  });
}

/** For an answer that is dear, as Shopify is asked for it. It is asked again only when `stamp` changes. */
export function askingAgainOn<Name extends keyof Commands>(
  stamp: string,
  name: Name,
  ...given: Parameters<Commands[Name]>
) {
  return queryOptions({
    queryKey: [name, ...given, stamp],
    queryFn: () => call<Answer<Name>>(name, given),
    ...askedOnce,
  });
}

export function useAsking<Name extends keyof Commands>(name: Name, ...given: Parameters<Commands[Name]>) {
  return useQuery(asking(name, ...given));
}

export function useAskingOnce<Name extends keyof Commands>(name: Name, ...given: Parameters<Commands[Name]>) {
  return useQuery(askingOnce(name, ...given));
}

type BeforePaging<Name extends keyof Commands> =
  Parameters<Commands[Name]> extends [...infer Given, Paging] ? Given : never;
type Item<Name extends keyof Commands> = Answer<Name> extends Page<infer T> ? T : never;

/** Asks for a list that is read a page at a time, as one array. */
export function usePages<Name extends keyof Commands>(name: Name, ...given: BeforePaging<Name>) {
  return useInfiniteQuery({
    queryKey: [name, ...given, "pages"],
    queryFn: ({ pageParam }) => call<Page<Item<Name>>>(name, [...given, { limit: PAGE_SIZE, cursor: pageParam }]),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next,
    select: flatten<Item<Name>>,
  });
}

export function firstPage(limit: number | null): Paging {
  return { limit, cursor: null };
}

function flatten<T>({ pages }: { pages: Page<T>[] }): T[] {
  return pages.flatMap((page) => page.items);
}

function items<T>(page: Page<T>): T[] {
  return page.items;
}

export type Pages<T> = UseInfiniteQueryResult<T[]>;

export const sessionQuery = queryOptions({ ...askingOnce("openSession"), staleTime: Infinity });

export function useSession() {
  return useSuspenseQuery(sessionQuery).data;
}

/** The orders, customers and products that a search names. */
export function useRecords(q: string) {
  const enabled = isSearchable(q);
  const found = useQuery({ ...askingOnce("findRecords", { q }), enabled });
  return found.data?.items ?? [];
}

export function isSearchable(q: string): boolean {
  return /[\p{L}\p{N}]/u.test(q);
}

export const workflowsQuery = queryOptions({ ...asking("workflows"), select: items });
export const connectionsQuery = queryOptions({ ...asking("connections"), select: items });
export const feedsQuery = queryOptions({ ...asking("feeds"), select: items });

export function useFailingFeeds() {
  return useQuery(feedsQuery).data?.filter(({ problems }) => problems.length > 0) ?? [];
}

/** The addresses of the connected shops. */
export function useShops(): string[] {
  const connections = useQuery(connectionsQuery).data ?? [];
  return [...new Set(connections.flatMap((saved) => (saved.kind === "shopify" ? [saved.shop] : [])))];
}

export const ALL_RUNS: RunFilter = {
  workflow: null,
  version: null,
  status: null,
  class: null,
  origin: null,
  needed_retries: null,
  only_watched: null,
  since: null,
  until: null,
  job: null,
  shop: null,
  cause: null,
  outage: null,
  q: null,
};

export const OPEN_REVIEWS: ReviewFilter = { answered: false, run: null, workflow: null, step: null, q: null };

/** A retry job with every choice left to the engine. */
export const USUAL_RETRY: RetryJob = {
  mode: null,
  runs: null,
  filter: null,
  steps: null,
  version: null,
  event: null,
  batch_size: null,
};
