import { expect, test } from "vitest";
import { earlierSteps, everyStep, find, fitted, move, nudge, type Placed, type Step } from "./tree";
import { renamed, withCarefulFallbacks, type WorkflowFile } from "./tree";

const log = (id: string, message = ""): Step => ({ id, kind: "log", message });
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

test("a copy reads its own steps and has its own once-only action", () => {
  const write = { ...log("write"), once: { action: "refund" } };
  const loop = {
    id: "each",
    kind: "repeat_for_each",
    steps: [write, log("say", "steps.write {{ steps.write.id }} {{steps.a}}")],
  };
  const file = { steps: [log("a"), loop] };
  const copy = everyStep({ steps: [fitted(loop, file, new Set(["each_2"]))] }).map(({ step }) => step);
  expect(copy.map(({ id }) => id)).toEqual(["each_3", "write_2", "say_2"]);
  expect(copy[1]?.once).toEqual({ action: "refund_2" });
  expect(copy[2]?.message).toBe("steps.write {{ steps.write_2.id }} {{steps.a}}");
  expect(fitted(loop, { steps: [] }, new Set(["each"]))).toEqual(loop);
});

test("a copy never shares its once-only action with a step that is there", () => {
  const write = (id: string, action: string): Step => ({ id, kind: "http_request", once: { action } });
  const branch: Step = { id: "if", kind: "condition", then: [write("a", "refund"), write("a_2", "refund_2")] };
  const actions = (step: Step) => everyStep({ steps: [step] }).flatMap(({ step }) => (step.once ? [step.once] : []));
  expect(actions(fitted(branch, { steps: [branch] }, new Set()))).toEqual([
    { action: "refund_3" },
    { action: "refund_4" },
  ]);
  const pasted = fitted(write("other", "refund"), { steps: [branch] }, new Set());
  expect(pasted).toEqual(write("other", "refund_3"));
});

test("a fallback that does more than tell waits for the review, unless its author has chosen", () => {
  const after = (fallback: Step, chosen?: string) => {
    const file = { steps: [{ ...log("pay"), if_it_fails: { fallback: [fallback], fallback_after: chosen } }] };
    const careful = withCarefulFallbacks(file, ["steps", 0, "if_it_fails", "fallback", 0], fallback);
    return (placed("pay", careful).step.if_it_fails as { fallback_after?: string }).fallback_after;
  };
  const post: Step = { id: "post", kind: "http_request" };
  expect([after(post), after(log("tell")), after(post, "failure")]).toEqual(["review", undefined, "failure"]);
});

test("only the results that can be there are offered", () => {
  const offered = (id: string) => earlierSteps(FILE, placed(id).path).map((step) => step.id);
  expect(offered("no")).toEqual(["a", "if"]);
  expect(offered("inner")).toEqual(["a", "if", "yes", "no"]);
  expect(offered("z")).toEqual(["a", "if", "yes", "no", "each"]);
});

test("steps go on reading one whose new name starts with a digit", () => {
  const message = (file: WorkflowFile) => find(file, "z")?.step.message;
  const digit = renamed({ steps: [log("a"), log("z", "{{ steps.a.total }}")] }, new Map([["a", "1st"]]));
  expect(message(digit)).toBe('{{ steps["1st"].total }}');
  expect(message(renamed(digit, new Map([["1st", "first"]])))).toBe("{{ steps.first.total }}");
});
