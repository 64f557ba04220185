// The newest call that another system has made to a trigger.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Example } from "../../../../bindings";
import { askingOnce } from "../../../../engine";
import { useSettled } from "../../../../lib/hooks";
import { type Path, write } from "../../file/json";
import { useForm, useValue } from "../form";

const ASK_EVERY_MS = 1000;

/** `path` is the trigger's. The editor's own examples are the same query, and so follow. */
export function useCaughtCall(path: Path): Example | undefined {
  const trigger = useSettled(write(useValue(path)[0] ?? null));
  const query = useQuery({
    ...askingOnce("examples", useForm().draft.workflow, trigger),
    placeholderData: keepPreviousData,
    refetchInterval: ASK_EVERY_MS,
    // The call is set off in another window.
    refetchIntervalInBackground: true,
  });
  return query.data?.items.find(({ received_at }) => received_at !== null);
}
