// Making a write happen once, and the lookup that settles a lost answer.

import { useMutation, useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { commands } from "../../../bindings";
import { Button, Checkbox, ExhibitView, Notice, Refusal } from "../../../components";
import { at, type Json, read, textOf, withValue, write } from "../file/json";
import type { Placed } from "../file/tree";
import { shapeOf, withAnswer } from "../file/values";
import { Described } from "../forms/Described";
import { ChoiceField, LiquidField, More, NumberField, TextField } from "../forms/fields";
import { Notices } from "../forms/findings";
import { findingsAt, FormContext, useForm, useValue } from "../forms/form";
import { kindOf, kindsQuery } from "../queries";
import type { Workbench } from "../workbench";

const LOOKUP = ["once", "lookup"];

export function OnlyOnce({ bench, placed: { step } }: { bench: Workbench; placed: Placed }) {
  const { session, kinds } = bench;
  const starts = useQuery(kindsQuery).data?.lookups.map(read) ?? [];
  const lookups = new Map(starts.map((start) => [textOf(at(start, ["kind"])), start]));
  const add = (kind: "only_once" | "lookup") => session.rewriteStep(step.id, { kind, workflow: session.id });
  const form = useForm();
  const [once, setOnce] = useValue(["once"]);
  const lookupKind = textOf(at(step, [...LOOKUP, "step", "kind"]));
  const withOutput = (heading: string, value: Json) => ({
    ...form,
    sources: withAnswer(form.sources, heading, value),
  });
  return (
    <>
      <div className="field">
        <Checkbox checked={Boolean(once)} onChange={(on) => (on ? add("only_once") : setOnce(undefined))}>
          <strong>Do this only once</strong>
        </Checkbox>
        <span className="small faint">
          Reprise remembers that it was done, and skips it when the same order comes again or a run is repeated.
        </span>
      </div>
      <Notices path={["once"]} />
      {once && (
        <>
          <LiquidField path={["once", "key"]} label="Once for each" />
          <TextField path={["once", "action"]} label="Name of the action" hint="It is remembered under this name." />
          <FormContext value={withOutput("This step's answer", form.answer ?? shapeOf(kindOf(kinds, step)))}>
            <LiquidField
              path={["once", "evidence"]}
              label="Id of the record that it makes"
              placeholder="Optional: a value from this step's answer"
            />
          </FormContext>
          <div className="field section">
            <Checkbox
              checked={Boolean(lookupKind)}
              onChange={(on) => (on ? add("lookup") : setOnce(withValue(once, ["lookup"], undefined)))}
            >
              <strong>If its answer is lost, look the record up</strong>
            </Checkbox>
            <span className="small faint">Without a lookup, you are asked whether it went through.</span>
          </div>
          {lookupKind && (
            <div className="stack" role="group" aria-label="Lookup">
              <ChoiceField
                path={[...LOOKUP, "step", "kind"]}
                label="Look it up with"
                options={Object.fromEntries([...lookups.keys()].map((kind) => [kind, kinds.get(kind)?.label ?? kind]))}
                onChoose={(kind) => form.set([...LOOKUP, "step"], lookups.get(kind))}
              />
              <Described key={lookupKind} form={kinds.get(lookupKind)?.form} path={[...LOOKUP, "step"]}>
                <NumberField
                  path={[...LOOKUP, "settle_seconds"]}
                  label="Time to settle (seconds)"
                  usual={30}
                  hint="A slow request may still land, so “not found” counts only after this long."
                />
              </Described>
              <Notices path={[...LOOKUP, "step"]} />
              <FormContext
                value={withOutput("The lookup's answer", shapeOf(kindOf(kinds, at(step, [...LOOKUP, "step"]))))}
              >
                <LiquidField
                  path={[...LOOKUP, "found"]}
                  label="Id of the record that it finds"
                  placeholder="A value from the lookup's answer"
                  hint="Blank means that the record is not there."
                />
              </FormContext>
              <LookupTest key={write(at(step, LOOKUP) ?? null)} bench={bench} step={step.id} />
            </div>
          )}
          <More label="Do it again from now on" isNeeded={findingsAt(form.findings, ["once", "revision"]).length > 0}>
            <NumberField
              path={["once", "revision"]}
              label="Revision"
              usual={1}
              hint="Raise it to make this a different action. That holds for events that come after you publish."
            />
          </More>
        </>
      )}
    </>
  );
}

function LookupTest({ bench, step }: { bench: Workbench; step: string }) {
  const test = useMutation({
    mutationFn: () => commands.testLookup({ file: bench.text, step }),
    onSuccess: bench.checkAgain,
  });
  return (
    <div className="stack tight">
      {!test.data && <Notices path={LOOKUP} />}
      <div>
        <Button icon={FlaskConical} mutation={test}>
          Test the lookup
        </Button>
      </div>
      <Refusal error={test.error} />
      {test.data && <Notice tone={test.data.passed ? "good" : "doubt"}>{test.data.message}</Notice>}
      {test.data?.sent && (
        <More label="What it asked, and the answer" isNeeded={!test.data.passed}>
          <ExhibitView title="Asked" exhibit={test.data.sent} />
          <ExhibitView title="Answer" exhibit={test.data.received} />
        </More>
      )}
    </div>
  );
}
