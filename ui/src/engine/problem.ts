// What a failed command throws.

import type { Problem } from "../bindings";

/** The engine's own problem, or one made from a failure on the way to it. */
export function asProblem(error: unknown): Problem {
  if (typeof error === "object" && error !== null && "detail" in error) return error as Problem;
  return { title: "Something went wrong", status: 0, detail: String(error), code: "other" };
}
