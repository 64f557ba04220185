import { expect, test } from "vitest";
import type { Offer, ValueKind } from "../../../bindings";
import { offers } from "../file/values";
import { exampleEntries, namedEntries, storeEntries } from "./entries";
import { namesOf } from "./names";

const offer = (liquid: string, label: string, kind: ValueKind, in_words: string | null = null): Offer => ({
  heading: "Order",
  value: { liquid, label, kind, choices: [] },
  in_words,
  about: null,
  opens: null,
});
const offered = {
  offers: [
    offer("order.tags", "Order › Tags", "texts", "order.tags | join"),
    offer("order.customer", "Order › Customer", "group"),
  ],
  covers: [],
  problem: null,
};

test("a value is spelled out among words only, and a group cannot be picked", () => {
  const picked = (wantsWords: boolean) =>
    storeEntries(offered, { wantsWords }, undefined).map(({ value }) => value?.liquid);
  expect(picked(true)).toEqual(["order.tags | join", undefined]);
  expect(picked(false)).toEqual(["order.tags", undefined]);
});

test("what the core covers is not offered twice, and a name that only begins alike still is", () => {
  const sources = ["late", "later"].map((id) => ({ heading: id, path: ["steps", id], value: { count: "3" } }));
  const entries = exampleEntries(offers(sources), "count", {}, ["steps.late"], namesOf({}));
  expect(entries.map(({ name, value }) => [name, value?.liquid])).toEqual([["Count", "steps.later.count"]]);
});

test("a field of an answer can be named by typing, unless it is listed", () => {
  const sources = [{ heading: "The answer", path: ["output"], value: { body: { ok: true } } }];
  const named = (typed: string, from = sources) => {
    const listed = exampleEntries(offers(from), typed, {}, [], namesOf({}));
    return namedEntries(from, typed, listed, namesOf({})).map(({ key }) => key);
  };
  expect(named("result.2nd")).toEqual(['output.body.result["2nd"]']);
  expect([named("ok"), named("two words"), named(""), named("result", [])]).toEqual([[], [], [], []]);
});
