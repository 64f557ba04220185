// What a form's description says about the file: what it starts with, and which fields a choice leaves a use for.

import type { Connection, FormField, ServiceAction } from "../../../bindings";
import { type JsonObject, read, textOf, withValue } from "./json";

/** What a new step or trigger holds. It takes the first connection that fits, and this computer's time zone. */
export function startOf(form: FormField[], connections: Connection[] = []): JsonObject {
  const start: JsonObject = {};
  for (const { name, also, control, initial, placeholder } of form) {
    if (initial !== null) start[name] = read(initial);
    // A placeholder says what applies without a connection, so none is needed.
    if (control.type === "connection" && !placeholder) {
      start[name] = connections.find(({ kind }) => control.kinds.includes(kind))?.name;
    }
    if (control.type === "schedule" && also) start[also] = Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
  return start;
}

/** What a new step holds for a service's action. Of several connections none is guessed: each is another audience. */
export function startOfAction({ service, name, form }: ServiceAction, connections: Connection[]): JsonObject {
  const [first, second] = connections.filter(({ kind }) => kind === service);
  return { connection: second ? undefined : first?.name, action: name, fields: startOf(form) };
}

export const namesOf = ({ name, also }: FormField) => (also ? [name, also] : [name]);

export function applies({ when }: FormField, form: FormField[], owner: JsonObject): boolean {
  if (!when) return true;
  if (when.values.length === 0) return owner[when.field] !== undefined;
  const usual = form.find(({ name }) => name === when.field)?.usual;
  return when.values.includes(textOf(owner[when.field]).trim() || (usual ?? ""));
}

/** A choice drops the fields that it leaves no use for, and then those that hung on them. */
export function withChoice(form: FormField[], owner: JsonObject, name: string, option: string): JsonObject {
  function settled(now: JsonObject, changed: string): JsonObject {
    const dependent = form.filter(({ when }) => when?.field === changed);
    const used = form.filter((field) => applies(field, form, now));
    // A text suits another field of its name, but one field's options are not another's.
    const hasSwitched = (field: FormField) =>
      "options" in field.control && used.includes(field) !== applies(field, form, owner);
    const unused = dependent.filter((field) => hasSwitched(field) || !used.flatMap(namesOf).includes(field.name));
    const dropped = [...new Set(unused.flatMap(namesOf))];
    const fresh = startOf(unused.filter((field) => used.includes(field)));
    return dropped.reduce(settled, {
      ...dropped.reduce((rest, name) => withValue(rest, [name], undefined), now),
      ...fresh,
    });
  }
  return settled(withValue(owner, [name], option || undefined), name);
}
