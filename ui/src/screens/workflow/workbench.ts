// All that the editor's parts work with: the draft, what the engine says about it, and real values to write it with.

import { keepPreviousData, skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { commands, type Editing, type Example, type Fact, type UsedValue } from "../../bindings";
import { askedOnce, askingAgainOn, askingOnce, connectionsQuery } from "../../engine";
import { useSettled } from "../../lib/hooks";
import { DraftSession } from "./file/draft";
import { tryRead, write } from "./file/json";
import { everyStep } from "./file/tree";
import { asFinding } from "./file/unread";
import type { Material } from "./file/values";
import { type Examples, fieldOf, type InDraft } from "./forms/form";
import { useKinds } from "./queries";
import { namesOf } from "./values/names";

export const PASTED: Example = { subject: "Your own event", received_at: null, shop: null, run: null, event: "{}" };

export type Workbench = ReturnType<typeof useWorkbench>;

export function useWorkbench(editing: Editing) {
  const { card, published } = editing;
  const [session] = useState(() => new DraftSession(editing));
  const draft = useSyncExternalStore(session.subscribe, () => session.state);
  useEffect(() => () => void session.save(), [session]);
  useEffect(
    () => void (published !== null && session.learn(card.version, published)),
    [session, card.version, published],
  );

  const settled = useSettled(draft.text);
  // A connection that is added from a step puts a problem right, and may leave the draft as it was.
  const connected = useQuery(connectionsQuery).data?.map(({ name, updated_at }) => name + updated_at) ?? [];
  const check = useQuery({
    ...askingAgainOn(connected.join(), "check", card.id, settled),
    placeholderData: keepPreviousData,
  });
  const checking = settled !== draft.text || check.isFetching;
  const checkup = useMemo(
    () => check.data && { ...check.data, findings: [...draft.unread.map(asFinding), ...check.data.findings] },
    [check.data, draft.unread],
  );
  const examples = useExamples(card.id, useSettled(write(draft.file.trigger ?? null)));
  const [previewed, setPreviewed] = useState<{ event: string; outputs: Fact[] }>();
  const preview = useMutation({
    mutationFn: ({ event, shop }: Example) => commands.previewFile(card.id, { file: session.state.text, event, shop }),
    onSuccess: ({ outputs }, { event }) => setPreviewed({ event, outputs }),
  });
  const outputs = previewed?.event === examples.chosen?.event ? previewed?.outputs : undefined;
  const material = useMaterial(examples.chosen, outputs);
  const [picked, setPicked] = useState<UsedValue[]>([]);
  const names = useMemo(
    () => namesOf(draft.file, [...(checkup?.values ?? []), ...picked]),
    [draft.file, checkup, picked],
  );
  const inDraft = (step: string, earlier: string[] = []): InDraft => ({
    step,
    workflow: card.id,
    file: draft.text,
    isSettled: !draft.saving && !draft.error && !checking && !check.error,
    earlier: everyStep(draft.file).flatMap(({ step }) => (earlier.includes(step.id) ? [step] : [])),
    names,
    remember: (path, value) => setPicked((before) => [{ step, field: fieldOf(path), value }, ...before]),
  });
  const checkAgain = () => void check.refetch();
  return {
    ...draft,
    editing,
    session,
    checkup,
    checking,
    checkError: check.error,
    checkAgain,
    examples,
    preview,
    material,
    names,
    inDraft,
    kinds: material.kinds,
  };
}

function useExamples(id: string, trigger: string): Examples {
  const [choice, setChoice] = useState<Example>();
  const query = useQuery({ ...askingOnce("examples", id, trigger), placeholderData: keepPreviousData });
  const offered = query.data?.items ?? [];
  const all = choice?.subject === PASTED.subject ? [...offered, choice] : offered;
  return { all, chosen: all.find((example) => example === choice) ?? all[0], choose: setChoice };
}

/** A preview's outputs are the newer. Those of a past run also have the answers to writes. */
function useMaterial(example: Example | undefined, previewed: Fact[] | undefined): Material {
  const run = example?.run;
  const past = useQuery({
    queryKey: ["outputs", run],
    queryFn: run ? () => commands.runOutputs(run) : skipToken,
    ...askedOnce,
  }).data?.items;
  const connections = useQuery(connectionsQuery).data;
  const kinds = useKinds();
  return useMemo(() => {
    const outputs = [...(past ?? []), ...(previewed ?? [])];
    return {
      event: tryRead(example?.event ?? "{}") ?? {},
      shop: example?.shop ?? null,
      outputs: new Map(outputs.map(({ label, value }) => [label, tryRead(value) ?? null])),
      secrets: connections?.filter(({ kind }) => kind === "secret").map(({ name }) => name) ?? [],
      kinds,
    };
  }, [example, past, previewed, connections, kinds]);
}
