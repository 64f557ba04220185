// What a service lists for a field: its channels, tabs, columns and the like.

import { skipToken, useQuery } from "@tanstack/react-query";
import { commands, type Fact } from "../../../../bindings";
import { askedOnce, asProblem, connectionsQuery } from "../../../../engine";
import { useSettled } from "../../../../lib/hooks";
import { at, type Path, read, write } from "../../file/json";
import { kindOf, useKinds } from "../../queries";
import { useValue } from "../form";

/** Each lies within the one before it, and so does whatever else is listed. */
const PLACES = ["spreadsheet", "tab"];
/** Services count requests, so typing has to have really paused. */
const PAUSE_MS = 500;
const FRESH_FOR_MS = 60_000;

export interface Listed {
  /** Not set while there is no list to be had. */
  options: Fact[] | undefined;
  isAsking: boolean;
  /** Why there is none. */
  problem: string | undefined;
  /** Not set while there is nothing to ask with. */
  askAgain?: () => void;
}

/** `path` is that of one of an action's fields. */
export function useListed(path: Path, list: string): Listed {
  const [step] = useValue(path.slice(0, -2));
  const saved = useQuery(connectionsQuery).data?.find(({ name }) => name === at(step, ["connection"]));
  const own = PLACES.indexOf(`${path.at(-1)}`);
  const places = own < 0 ? PLACES : PLACES.slice(0, own);
  const typed = write(Object.fromEntries(places.map((name) => [name, at(step, ["fields", name])])));
  const fields = useSettled(typed, PAUSE_MS);
  const form = kindOf(useKinds(), step)?.action?.form ?? [];
  const blankIn = (fields: string) => form.find(({ name }) => places.includes(name) && !at(read(fields), [name]));
  const blank = blankIn(typed);
  const query = useQuery({
    queryKey: ["serviceOptions", saved?.name, saved?.updated_at, list, fields],
    queryFn:
      saved && !blankIn(fields) ? () => commands.serviceOptions({ connection: saved.name, list, fields }) : skipToken,
    meta: askedOnce.meta,
    staleTime: FRESH_FOR_MS,
  });
  if (!saved || blank) {
    const lack = blank && saved ? `“${blank.label}” is filled in` : "a connection is chosen";
    return { options: undefined, isAsking: false, problem: `You can choose from a list once ${lack}.` };
  }
  return {
    options: query.error ? undefined : query.data?.items,
    isAsking: query.isFetching || fields !== typed,
    problem: query.error ? asProblem(query.error).detail : undefined,
    askAgain: () => void query.refetch(),
  };
}
