import { expect, test } from "vitest";
import { find, followed, move, nudge, type Placed, remove, type Step } from "./tree";
import { withCarefulFallbacks, type WorkflowFile } from "./tree";

const log = (id: string): Step => ({ id, kind: "log" });
const FILE: WorkflowFile = {
  steps: [
    log("a"),
    { id: "if", kind: "condition", then: [log("yes")], else: [log("no")] },
    { id: "each", kind: "repeat_for_each", steps: [log("inner")] },
    log("z"),
  ],
};
const placed = (id: string, file = FILE) => find(file, id) as Placed;

test("the keyboard takes a step through every branch, and back", () => {
  let file = FILE;
  const places = Array.from({ length: 9 }, () => {
    file = nudge(file, placed("a", file), 1);
    return placed("a", file).path.slice(1).join(" ");
  });
  expect(places).toEqual(["0 then 0", "0 then 1", "0 else 0", "0 else 1", "1", "1 steps 0", "1 steps 1", "2", "3"]);
  expect(nudge(file, placed("a", file), 1)).toBe(file);
  places.forEach(() => (file = nudge(file, placed("a", file), -1)));
  expect(file).toEqual(FILE);
});

test("a step lands where it was dropped, but never inside itself", () => {
  expect(placed("a", move(FILE, placed("a"), ["steps", 2, "steps", 1])).path).toEqual(["steps", 1, "steps", 1]);
  expect(placed("z", move(FILE, placed("z"), ["steps", 0])).path).toEqual(["steps", 0]);
  expect(move(FILE, placed("if"), ["steps", 1, "then", 0])).toBe(FILE);
});

test("a slot follows the step that it is in, and goes with it", () => {
  const slot = ["steps", 2, "steps", 1];
  expect(followed(slot, FILE, remove(FILE, ["steps", 0]))).toEqual(["steps", 1, "steps", 1]);
  expect(followed(slot, FILE, remove(FILE, ["steps", 2]))).toBeUndefined();
  expect(followed(["steps", 4], FILE, remove(FILE, ["steps", 0]))).toEqual(["steps", 3]);
});

test("a new fallback waits for the review, unless its author has chosen", () => {
  const after = (chosen?: string) => {
    const file = { steps: [{ ...log("pay"), if_it_fails: { fallback: [log("post")], fallback_after: chosen } }] };
    const careful = withCarefulFallbacks(file, ["steps", 0, "if_it_fails", "fallback", 0]);
    return (placed("pay", careful).step.if_it_fails as { fallback_after?: string }).fallback_after;
  };
  expect([after(), after("failure")]).toEqual(["review", "failure"]);
});
