// The way from the fields of a connection's form to the engine's settings, and back.

import { queryOptions } from "@tanstack/react-query";
import { parse } from "lossless-json";
import { type LucideIcon, Plug } from "lucide-react";
import {
  commands,
  type Connection,
  type ConnectionForm,
  type ConnectionSettings,
  type FormField,
} from "../../bindings";
import { iconOf } from "../../components";

export type Kind = ConnectionForm & { Icon: LucideIcon };

export const kindsQuery = queryOptions({
  queryKey: ["connection kinds"],
  queryFn: async () => (await commands.connectionKinds()).items.map((form) => ({ ...form, Icon: iconOf(form.icon) })),
  staleTime: "static",
});

/** The engine describes every kind that it can hold. */
export function formOf(kinds: Kind[], kind: string): Kind {
  return kinds.find((form) => form.kind === kind) ?? { kind, label: kind, icon: "", Icon: Plug, fields: [] };
}

/** Fields by name, as typed. A secret that is absent keeps its stored value, and an empty one removes it. */
export type Typed = Record<string, string | undefined>;

function isPlain(value: unknown): value is string | number | boolean {
  return ["string", "number", "boolean"].includes(typeof value);
}

export function toTyped({ fields }: ConnectionForm, saved?: Connection): Typed {
  const values = new Map<string, unknown>(Object.entries(saved ?? {}));
  return Object.fromEntries(
    fields.map(({ name, initial }) => {
      const value: unknown = saved ? values.get(name) : parse(initial ?? "null", null, Number);
      return [name, isPlain(value) ? `${value}` : undefined];
    }),
  );
}

export function toSettings({ kind, fields }: ConnectionForm, typed: Typed): ConnectionSettings {
  const values = fields.map(({ name, secret, control }) => {
    if (secret) return [name, typed[name] ?? null];
    if (control.type === "flag") return [name, typed[name] === "true"];
    const text = typed[name]?.trim() || null;
    return [name, text && ["port", "number"].includes(control.type) ? Number(text) : text];
  });
  return { kind, ...Object.fromEntries(values) } as ConnectionSettings;
}

/** Whether the choices that are made leave a use for the field. */
export function isShown({ when }: FormField, { fields }: ConnectionForm, typed: Typed): boolean {
  if (!when) return true;
  const value = typed[when.field] ?? fields.find(({ name }) => name === when.field)?.usual ?? "";
  return when.values.length === 0 ? value !== "" : when.values.includes(value);
}

/** Whether what is typed leads elsewhere than the saved connection does. */
export function hasMoved(form: ConnectionForm, saved: Connection, typed: Typed): boolean {
  const before = toTyped(form, saved);
  return form.fields.some(({ name, is_address }) => is_address && (typed[name]?.trim() ?? "") !== (before[name] ?? ""));
}

/** The field that the engine's refusal is about, with the rest of its words. */
export function faultIn(form: ConnectionForm, detail: string): { field: FormField; words: string } | undefined {
  const [, name, first = "", rest = ""] = /^At (\w+): (.)(.*)$/s.exec(detail) ?? [];
  const field = form.fields.find((field) => field.name === name);
  return field && { field, words: first.toUpperCase() + rest };
}

/** What tells a saved connection from others of its kind. */
export function whereTo(form: ConnectionForm, saved: Connection): string | undefined {
  if (saved.kind === "secret") return `{{ secrets.${saved.name} }}`;
  const telling = form.fields.find(({ control }) => control.type === "shown") ?? form.fields[0];
  return telling?.control.type === "choice" ? undefined : telling && toTyped(form, saved)[telling.name];
}

/** Whether the connection gets its login by a sign-in through the browser. */
export function signsIn(form: ConnectionForm, typed: Typed): boolean {
  return Boolean(form.signs_in && typed.authorize_url?.trim());
}

export function isSignedIn(saved: Connection | undefined): boolean {
  return Boolean(saved?.stored_secrets.includes("refresh_token"));
}

/** "slack", or else "slack-2". */
export function freeName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}-${number}`;
  return name;
}
