// One step: what it does, what follows if it fails, and whether it is done only once.

import * as Tabs from "@radix-ui/react-tabs";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Box } from "lucide-react";
import { useMemo, useState } from "react";
import type { Finding, StepNote } from "../../../bindings";
import { ActionMenu, Field, Input, type MenuAction, Tile } from "../../../components";
import { Flag } from "../canvas/Flow";
import { type Json, type Path, spelled, textOf, withValue } from "../file/json";
import { after, everyStep, FALLBACK, type Placed, stepsAt, titleOf, UNFINISHED } from "../file/tree";
import { isAt } from "../file/unread";
import { sourcesAt } from "../file/values";
import { Described } from "../forms/Described";
import { Notices, Remark, Remarks } from "../forms/findings";
import { findingsAt, type Form, FormContext } from "../forms/form";
import { kindOf, scopeQuery } from "../queries";
import type { Workbench } from "../workbench";
import { IfItFails } from "./IfItFails";
import { OnlyOnce } from "./OnlyOnce";
import { Panel } from "./Panel";
import { UnfinishedPanel } from "./UnfinishedPanel";

const TABS = { setup: "Set up", if_it_fails: "If it fails", once: "Only once" };
export type Tab = keyof typeof TABS;

export function tabOf({ field }: Pick<Finding, "field">): Tab {
  return field.startsWith("once") ? "once" : field.startsWith("if_it_fails") ? "if_it_fails" : "setup";
}

interface StepPanelProps {
  bench: Workbench;
  placed: Placed;
  tab: Tab;
  actions: (MenuAction | false)[];
  onTab: (tab: Tab) => void;
  onRenamed: (id: string) => void;
  onAdd: (slot: Path) => void;
  onClose: () => void;
}

export function StepPanel(props: StepPanelProps) {
  return props.placed.step.kind === UNFINISHED ? <UnfinishedPanel {...props} /> : <StepForms {...props} />;
}

function StepForms({ bench, placed, tab, actions, onTab, onRenamed, onAdd, onClose }: StepPanelProps) {
  const { session, file, checkup, material, examples, kinds } = bench;
  const { step, path } = placed;
  const kind = kindOf(kinds, step);
  const findings = checkup?.findings.filter((finding) => finding.step === step.id) ?? [];
  const note = useLastNote(checkup?.steps.find((note) => note.step === step.id));
  const earlier = useQuery({ ...scopeQuery(file, step.id), placeholderData: keepPreviousData }).data?.items;
  const sources = useMemo(() => sourcesAt(file, path, earlier ?? [], material), [file, path, earlier, material]);
  const set = (field: Path, value: Json | undefined) =>
    session.edit(withValue(session.state.file, [...path, ...field], value), [step.id, ...field].join());
  const unread: Form["unread"] = {
    at: (field) => bench.unread.find((it) => isAt(it, step.id, field))?.text,
    keep: (field, text, meant) => session.keepUnread(step.id, field, text, meant),
  };
  const follow: Form["follow"] = (remedy) => {
    if (remedy === "add_idempotency_key") return set(["idempotency_header"], "Idempotency-Key");
    session.rewriteStep(step.id, { kind: "lookup", workflow: session.id });
    onTab("once");
  };
  const draft = bench.inDraft(step.id, earlier);
  const suit = () => session.suit(step.id);
  const answer = material.outputs.get(step.id);
  const tabs: Tab[] = kind?.steers
    ? []
    : ["setup", "if_it_fails", ...(note?.writes || step.once ? ["once" as const] : [])];
  const heading = (
    <>
      <Tile icon={kind?.Icon ?? Box} title={kind?.label} />
      <Input
        className="input step-title"
        aria-label="Name of the step"
        title="Rename the step"
        placeholder={step.id}
        value={textOf(step.title)}
        onChange={(title) => set(["title"], title || undefined)}
      />
      <ActionMenu label="Move, copy or delete the step" actions={actions} />
    </>
  );
  return (
    <Panel label={titleOf(step)} heading={heading} onClose={onClose}>
      <FormContext value={{ subject: step, set, findings, sources, examples, draft, unread, follow, suit, answer }}>
        <Tabs.Root value={tabs.includes(tab) ? tab : "setup"} onValueChange={(tab) => onTab(tab as Tab)}>
          {tabs.length > 0 && (
            <Tabs.List className="tabs">
              {tabs.map((tab) => {
                const own = findings.filter((finding) => tabOf(finding) === tab);
                return (
                  <Tabs.Trigger key={tab} value={tab} className="inline">
                    {TABS[tab]}
                    <Flag severity={(own.find(({ severity }) => severity === "error") ?? own[0])?.severity} />
                  </Tabs.Trigger>
                );
              })}
            </Tabs.List>
          )}
          <Tabs.Content value="setup" className="panel-body stack" tabIndex={-1}>
            <Remarks findings={[...findingsAt(findings, ["title"]), ...findingsAt(findings, ["id"])]} />
            <Described form={kind?.form} path={[]}>
              <Reference bench={bench} id={step.id} onRenamed={onRenamed} />
            </Described>
            <Notices path={[]} />
          </Tabs.Content>
          <Tabs.Content value="if_it_fails" className="panel-body stack" tabIndex={-1}>
            <IfItFails
              advice={note?.if_it_fails}
              writes={!!note?.writes}
              isFallback={path.includes("fallback")}
              onAddFallback={() => onAdd(after([...path, ...FALLBACK, stepsAt(step, FALLBACK).length - 1]))}
            />
          </Tabs.Content>
          <Tabs.Content value="once" className="panel-body stack" tabIndex={-1}>
            <OnlyOnce bench={bench} placed={placed} />
          </Tabs.Content>
        </Tabs.Root>
      </FormContext>
    </Panel>
  );
}

/** A step that cannot be read for a moment has no note, and its tabs should not come and go. */
function useLastNote(note: StepNote | undefined): StepNote | undefined {
  const [last, setLast] = useState(note);
  if (note && note !== last) setLast(note);
  return note ?? last;
}

function Reference({ bench, id, onRenamed }: { bench: Workbench; id: string; onRenamed: (id: string) => void }) {
  const [typed, setTyped] = useState(id);
  const isTaken = typed !== id && everyStep(bench.file).some(({ step }) => step.id === typed);
  function rename() {
    if (typed === id || typed === "" || isTaken) return setTyped(id);
    bench.session.rewriteStep(id, { kind: "rename", to: typed }, () => onRenamed(typed));
  }
  return (
    <Field
      label="Short name"
      hint={`Later steps read its result as steps${spelled(id)}. They follow when you change it.`}
    >
      <Input
        value={typed}
        onChange={(text) => setTyped(text.replace(/[^\w-]/g, "_"))}
        onBlur={rename}
        onKeyDown={(event) => event.key === "Enter" && rename()}
      />
      {isTaken && <Remark severity="error">Another step has this name.</Remark>}
    </Field>
  );
}
