// What every field of a form shares: the step or workflow that it edits, and what is known about that.

import { createContext, use } from "react";
import type { Example, FieldInFile, Finding, NamedValue } from "../../../bindings";
import { at, type Json, type JsonObject, nameOf, type Path } from "../file/json";
import type { Step } from "../file/tree";
import type { Meant } from "../file/unread";
import type { Source } from "../file/values";
import type { Names } from "../values/names";

export interface Form {
  subject: JsonObject;
  /** Sets or removes a value. The empty path replaces the subject. */
  set: (path: Path, value: Json | undefined) => void;
  findings: Finding[];
  /** The values that Liquid can read here. */
  sources: Source[];
  examples: Examples;
  draft: InDraft;
  /** What was typed as JSON or as a number at a path, and is not one. Only a step's form has such fields. */
  unread?: {
    at: (path: Path) => string | undefined;
    keep: (path: Path, text: string | undefined, meant?: Meant) => void;
  };
  /** What the step gave in a past run or a preview. */
  answer?: Json;
  /** When a schedule starts the workflow next. */
  nextTimes?: string[];
  follow?: (remedy: "add_lookup" | "add_idempotency_key") => void;
  /** Has the core fill in what suits the action that was just chosen. */
  suit?: () => void;
}

/** Where the subject stands. */
export interface InDraft {
  /** Its id. Empty for the trigger. */
  step: string;
  /** The workflow's id. */
  workflow: string;
  /** The whole draft. */
  file: string;
  /** Whether the engine has it as it is here, and the findings are about that. */
  isSettled: boolean;
  /** The steps whose results it can read. */
  earlier: Step[];
  names: Names;
  /** Keeps the name of a value of the store's that was picked, for the core names it only a moment later. */
  remember: (path: Path, value: NamedValue) => void;
}

/** The events that values can be taken from, and the one that they are. */
export interface Examples {
  all: Example[];
  chosen: Example | undefined;
  choose: (example: Example) => void;
}

export const FormContext = createContext(null as unknown as Form);

export function useForm(): Form {
  return use(FormContext);
}

export function useValue(path: Path): [Json | undefined, (value: Json | undefined) => void] {
  const { subject, set } = useForm();
  return [at(subject, path), (value) => set(path, value)];
}

/** The step, lookup or trigger that a field belongs to. */
export function useOwner(path: Path) {
  const [owner, setOwner] = useValue(path.slice(0, -1));
  return [owner as JsonObject, setOwner] as const;
}

/** A path as the core names it: `when.all.0.left`. */
export function fieldOf(path: Path): string {
  return path.map(nameOf).join(".");
}

export function useFieldInFile(path: Path): FieldInFile {
  const { file, step } = useForm().draft;
  return { file, step, field: fieldOf(path) };
}

export function isError({ severity }: Finding): boolean {
  return severity === "error";
}

/** Whether the finding says only that a field is blank. */
export function isBlank({ remedies }: Finding): boolean {
  return remedies.includes("fill_in");
}

/** The findings on a field and, unless `only` is set, on all that is inside it. */
export function findingsAt(findings: Finding[], path: Path, only = false): Finding[] {
  const name = fieldOf(path);
  return findings.filter(({ field }) => field === name || (!only && field.startsWith(`${name}.`)));
}
