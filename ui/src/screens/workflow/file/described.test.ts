import { expect, test } from "vitest";
import type { Connection, Control, FormField, ServiceAction } from "../../../bindings";
import { startOf, startOfAction, withChoice } from "./described";

function field(name: string, control: Control, when?: [string, ...string[]], initial: string | null = null) {
  const shownWhen = when ? { field: when[0], values: when.slice(1) } : null;
  return { name, control, when: shownWhen, initial, also: null, usual: null } as FormField;
}
const choice: Control = { type: "choice", options: [] };
const form = [
  field("records", choice),
  field("change", choice, ["records", "products"], '"sells_out"'),
  field("change", choice, ["records", "orders"]),
  field("to", { type: "text" }, ["change", "becomes"]),
  field("to", { type: "text" }, ["change", "tag_added"]),
];
const owner = { records: "orders", change: "becomes", to: "vip", title: "Kept" };

test("a text is kept for another field of its name", () => {
  expect(withChoice(form, owner, "change", "tag_added")).toEqual({ ...owner, change: "tag_added" });
});

test("another field's options start afresh, and what hung on the old ones goes", () => {
  expect(withChoice(form, owner, "records", "products")).toEqual({
    records: "products",
    change: "sells_out",
    title: "Kept",
  });
});

const connections = (...kinds: string[]) => kinds.map((kind, at) => ({ kind, name: `${kind}${at}` }) as Connection);

test("a new step takes no login that it can do without", () => {
  const login = field("connection", { type: "connection", kinds: ["api_key"], noun: "" });
  expect(startOf([login], connections("api_key"))).toEqual({ connection: "api_key0" });
  expect(startOf([{ ...login, placeholder: "No login" }], connections("api_key"))).toEqual({});
});

test("a service's step takes its only connection, and none of several", () => {
  const action = { service: "slack", name: "post_message", form: [] as FormField[] } as ServiceAction;
  expect(startOfAction(action, connections("discord", "slack")).connection).toBe("slack1");
  expect(startOfAction(action, connections("slack", "slack")).connection).toBeUndefined();
});
