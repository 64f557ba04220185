// Text that was typed as JSON or as a number, and is not one. It is no part of the file, so the draft cannot be published with it.

import type { Finding } from "../../../bindings";
import { at, nameOf, type Path } from "./json";
import { find, type WorkflowFile } from "./tree";

export type Meant = "json" | "number";

export interface Unread {
  step: string;
  /** Of its field, inside the step. */
  path: Path;
  text: string;
  meant?: Meant;
}

export function isAt(unread: Unread, step: string, path: Path): boolean {
  return unread.step === step && unread.path.join() === path.join();
}

/** Such text is on screen only as long as its field keeps the value that it was typed over. */
export function outlasting(unread: Unread[], before: WorkflowFile, after: WorkflowFile): Unread[] {
  return unread.filter(({ step, path }) => {
    const [was, is] = [find(before, step)?.step, find(after, step)?.step];
    return is !== undefined && at(was, path) === at(is, path);
  });
}

export function asFinding({ step, path, meant }: Unread): Finding {
  const message =
    meant === "number"
      ? "Type a number with nothing between its thousands, such as 1500 or 1.5."
      : "This is not valid JSON. Put it right, or undo it.";
  const field = path.map(nameOf).join(".");
  return { severity: "error", step, field, message, remedies: [], credential: null, suggestion: null };
}
