// Draws a form from the core's description of it.

import type { ReactElement, ReactNode } from "react";
import type { FormField } from "../../../bindings";
import { optionsOf } from "../../../components";
import { applies, namesOf, withChoice } from "../file/described";
import { at, isObject, type Path } from "../file/json";
import { withEntry } from "../file/values";
import { kindOf, useKinds } from "../queries";
import { Columns } from "./Columns";
import { DataField, LooseField } from "./DataField";
import { ChoiceField, DurationField, FlagField, Frame, LiquidField, More, NumberField, TextField } from "./fields";
import { Filters } from "./Filters";
import { fieldOf, findingsAt, type Form, FormContext, useForm } from "./form";
import { MutationFields } from "./mutation/MutationFields";
import { CellsField } from "./partners/CellsField";
import { ConnectionField } from "./partners/ConnectionField";
import { HookField } from "./partners/HookField";
import { PickedField } from "./partners/PickedField";
import { ServiceActionField } from "./partners/ServiceActionField";
import { AnswerRules } from "./request/AnswerRules";
import { BodyField } from "./request/BodyField";
import { PasteCurl } from "./request/PasteCurl";
import { Rules } from "./rules/Rules";
import { ScheduleFields } from "./ScheduleFields";
import { ActionFields, GraphqlField, JavaScriptField } from "./special";
import { ResultField, SpanField, TopicField, WaitField, WorkflowField } from "./special";

interface DescribedProps {
  form: FormField[] | undefined;
  /** Of the step, the lookup or the trigger. */
  path: Path;
  /** They go among the rare fields. */
  children?: ReactNode;
}

export function Described({ form = [], path, children }: DescribedProps) {
  const context = useForm();
  const action = kindOf(useKinds(), at(context.subject, path))?.action;
  // A service's action has a form of its own, which goes on from the step's and shares its fold.
  const fields = [...drawn(form, path, context), ...drawn(action?.form ?? [], [...path, "fields"], context)];
  const rare = fields.filter(({ isRare }) => isRare);
  return (
    <>
      {fields.filter(({ isRare }) => !isRare).map(({ element }) => element)}
      {(rare.length > 0 || children) && (
        <More isNeeded={rare.some(({ isNeeded }) => isNeeded)}>
          {rare.map(({ element }) => element)}
          {children}
        </More>
      )}
    </>
  );
}

/** The fields of a form that have a use. */
function drawn(form: FormField[], path: Path, context: Form) {
  const value = at(context.subject, path);
  const owner = isObject(value) ? value : {};
  const isSet = (field: FormField) => namesOf(field).some((name) => owner[name] !== undefined);
  // A body is sent whatever the method, so one that is there is never hidden.
  const hasBody = form.some((field) => ["body", "part_of_body"].includes(field.control.type) && isSet(field));
  const shown = form.filter((field) => applies(field, form, owner) || (field.control.type === "body" && hasBody));
  const choose = (name: string, option: string) => context.set(path, withChoice(form, owner, name, option));
  // What a step does with a list, it says of one item.
  const list = form.find(({ control }) => control.type === "items");
  const ofItem = list
    ? { ...context, sources: withEntry(context.sources, "This item", "item", owner[list.name]) }
    : context;
  return shown.map((field) => ({
    isRare: field.rare,
    // Publishing fills in the usual values, so to have one is no sign of use.
    isNeeded: findingsAt(context.findings, [...path, field.name]).length > 0 || (field.usual === null && isSet(field)),
    element: (
      <FormContext key={fieldOf([...path, field.name])} value={field === list ? context : ofItem}>
        <Control field={field} form={form} owner={path} onChoose={choose} />
      </FormContext>
    ),
  }));
}

interface ControlProps {
  field: FormField;
  /** The form that it is part of. */
  form: FormField[];
  owner: Path;
  onChoose?: (name: string, option: string) => void;
}

/** The return type makes a control that is left out fail to compile. */
function Control({ field, form, owner, onChoose }: ControlProps): ReactElement | null {
  const { name, label, control } = field;
  const [hint, placeholder] = [field.hint ?? undefined, field.placeholder ?? undefined];
  const props = { path: [...owner, name], label, hint, placeholder };
  const [usual, lines, also] = [field.usual ?? undefined, field.lines ?? undefined, field.also ?? ""];
  switch (control.type) {
    case "text":
      return <TextField {...props} />;
    case "number":
    case "port":
      return <NumberField {...props} usual={usual} />;
    case "duration":
      return <DurationField {...props} />;
    case "span":
      return <SpanField {...props} />;
    case "flag":
      return <FlagField {...props} />;
    case "choice":
      return (
        <ChoiceField
          {...props}
          usual={usual}
          options={optionsOf(control.options)}
          onChoose={onChoose && ((to) => onChoose(name, to))}
        />
      );
    case "liquid":
    case "url":
    case "source":
      return (
        <LiquidField {...props} lines={lines} isProse={control.type !== "source"} wantsWords={control.type !== "url"} />
      );
    case "value":
    case "items":
      return <LooseField {...props} lines={lines} wantsList={control.type === "items"} />;
    case "data":
      return <DataField {...props} noun={control.noun ?? undefined} />;
    case "pairs":
    case "list":
      return <DataField {...props} noun={control.noun} textOnly empty={control.type === "list" ? [] : {}} />;
    case "connection":
      return <ConnectionField {...props} kinds={control.kinds} unset={placeholder} canAdd />;
    case "shop":
      return <ConnectionField {...props} kinds={["shopify"]} unset="The event's shop, or the only one" />;
    case "workflow":
      return <WorkflowField {...props} />;
    case "result_of":
      return <ResultField {...props} kind={control.kind} noun={control.noun} />;
    case "filters":
      return (
        <Filters
          {...props}
          options={control.options}
          draw={(it) => <Control field={it} form={control.options} owner={props.path} />}
        />
      );
    case "steps":
    case "part_of_body":
    case "shown":
      return null;
    case "rules": {
      if (name === "succeeded_when") {
        return <AnswerRules {...props} operators={control.operators} onGone={() => onChoose?.(name, "")} />;
      }
      const isOptional = field.initial === null;
      const rules = <Rules path={props.path} operators={control.operators} isOptional={isOptional} />;
      return isOptional ? <Frame {...props} isGroup isNested children={rules} /> : rules;
    }
    case "body":
      return <BodyField {...props} text={also} parts={form} />;
    case "curl":
      return <PasteCurl {...props} />;
    case "service_action":
      return <ServiceActionField {...props} />;
    case "picked":
      return <PickedField {...props} list={control.list} />;
    case "cells":
      return <CellsField {...props} list={control.list} />;
    case "hook":
      return <HookField {...props} />;
    case "wait":
      return <WaitField {...props} />;
    case "action":
      return <ActionFields {...props} />;
    case "mutation":
      return <MutationFields {...props} given={also} />;
    case "columns":
      return <Columns {...props} />;
    case "graphql":
      return <GraphqlField {...props} />;
    case "javascript":
      return <JavaScriptField {...props} />;
    case "schedule":
      return <ScheduleFields {...props} zone={[...owner, also]} />;
    case "topic":
      return <TopicField {...props} />;
  }
}
