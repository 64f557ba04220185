// Text that was typed as JSON and is not valid. It is no part of the file, so the draft cannot be published with it.

import type { Finding } from "../../../bindings";
import { at, nameOf, type Path } from "./json";
import { find, type WorkflowFile } from "./tree";

export interface Unread {
  step: string;
  /** Of its field, inside the step. */
  path: Path;
  text: string;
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

export function asFinding({ step, path }: Unread): Finding {
  const message = "This is not valid JSON. Put it right, or undo it.";
  return { severity: "error", step, field: path.map(nameOf).join("."), message, remedies: [], credential: null };
}
