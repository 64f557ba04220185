import { expect, test } from "vitest";
import type { FailedWork } from "../../bindings";
import { choice, placeKey } from "./resumeChoice";

const work = (step: string, ...item: number[]): FailedWork => ({
  place: { step, item },
  title: step,
  error: "503",
  needs_review: false,
});
const failed = [work("mail"), work("stock", 0), work("stock", 2)];
const without = (...left: FailedWork[]) => choice(failed, new Set(left.map(placeKey)));

test("with nothing left out, nothing is named, so that everything runs", () => {
  expect(without()).toEqual({ steps: null, items: null });
});

test("whole steps go by name, and the rest item by item", () => {
  expect(without(work("mail"))).toEqual({ steps: ["stock"], items: [] });
  expect(without(work("stock", 0))).toEqual({ steps: ["mail"], items: [{ step: "stock", item: [2] }] });
});

test("leaving everything out is never read as asking for everything", () => {
  expect(without(...failed)).toEqual({ steps: [], items: [] });
});
