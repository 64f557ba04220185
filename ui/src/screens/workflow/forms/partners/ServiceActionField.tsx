// The choice among what a step can do at its service.

import { startOf } from "../../file/described";
import { at, textOf } from "../../file/json";
import { kindOf, useKinds } from "../../queries";
import { ChoiceField, type FieldProps } from "../fields";
import { useForm, useOwner } from "../form";

export function ServiceActionField({ path, label }: FieldProps) {
  const [step, setStep] = useOwner(path);
  const { subject, suit } = useForm();
  const kinds = useKinds();
  const now = kindOf(kinds, step)?.action;
  const all = kinds.get(textOf(step.kind))?.variants?.flatMap(({ action }) => action ?? []) ?? [];
  const actions = all.filter(({ service }) => !now || service === now.service);
  function choose(name: string) {
    const next = actions.find((action) => action.name === name);
    if (!next) return;
    const kept = next.form.flatMap(({ name }) => {
      const value = at(step, ["fields", name]);
      return value === undefined ? [] : [[name, value] as const];
    });
    const title = step.title === now?.label ? next.label : step.title;
    setStep({ ...step, title, action: name, fields: { ...startOf(next.form), ...Object.fromEntries(kept) } });
    if (step === subject) suit?.();
  }
  if (now && actions.length === 1) return null;
  const options = Object.fromEntries(
    actions.map((it) => [it.name, now ? it.label : `${it.service_label}: ${it.label}`]),
  );
  return <ChoiceField path={path} label={label} hint={now?.description} options={options} onChoose={choose} />;
}
