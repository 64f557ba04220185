// The values that a step's fields can read, taken from an example event and from what earlier steps gave.

import { type Kind, kindOf } from "../queries";
import { at, isContainer, isObject, type Json, type JsonObject, nameOf, type Path, spelled, textOf } from "./json";
import { namesIn, soleOutput } from "./outputs";
import { ancestors, everyStep, titleOf, type WorkflowFile } from "./tree";

const DEEPEST = 8;

/** A value, under the name by which Liquid reads it. */
export interface Source {
  heading: string;
  path: string[];
  value: Json;
}

export interface Material {
  event: Json;
  shop: string | null;
  /** By step id. */
  outputs: ReadonlyMap<string, Json>;
  secrets: string[];
  kinds: ReadonlyMap<string, Kind>;
}

/** The fields that a kind's output has, for a step that has not given one yet. */
export function shapeOf(kind: Kind | undefined): JsonObject {
  return Object.fromEntries((kind?.outputs ?? []).map((name) => [name, null]));
}

/** `earlier` has the ids of the steps whose results can be there. */
export function sourcesAt(file: WorkflowFile, path: Path, earlier: string[], material: Material): Source[] {
  const { event, shop, outputs, secrets, kinds } = material;
  const byId = new Map(everyStep(file).map(({ step }) => [step.id, step]));
  const steps = earlier
    .flatMap((id) => byId.get(id) ?? [])
    .map((step) => ({
      heading: titleOf(step),
      path: ["steps", step.id],
      value: outputs.get(step.id) ?? { ...shapeOf(kindOf(kinds, step)), ...(step.once && { evidence: null }) },
    }));
  const lasting: Source[] = [
    { heading: "The event", path: ["event"], value: event },
    ...steps.toReversed(),
    { heading: "Secrets", path: ["secrets"], value: Object.fromEntries(secrets.map((name) => [name, "••••••"])) },
    { heading: "This run", path: ["shop"], value: shop },
    { heading: "This run", path: ["topic"], value: at(file, ["trigger", "topic"]) ?? null },
    { heading: "This run", path: ["run"], value: { id: null, workflow: null, version: null } },
  ];
  return ancestors(file, path).reduce((sources, { step, branch }) => {
    const added: Source[] = [];
    if (branch === "if_it_fails") {
      added.push({ heading: "The failure", path: ["error"], value: { message: null, class: null, step: step.id } });
    } else if (branch === "steps") {
      added.push({ heading: "This item", path: ["item"], value: firstOf(step.items, sources) });
      added.push({ heading: "This item", path: ["index"], value: null });
    }
    return [...added, ...sources.filter((source) => !added.some(({ path }) => path[0] === source.path[0]))];
  }, lasting);
}

/** The same, and the answer that a step or its lookup gets. */
export function withAnswer(sources: Source[], heading: string, value: Json): Source[] {
  return [{ heading, path: ["output"], value }, ...sources];
}

/** The same, and one entry of a list under this name. */
export function withEntry(sources: Source[], heading: string, name: string, list: Json | undefined): Source[] {
  return [{ heading, path: [name], value: firstOf(list, sources) }, ...sources.filter(({ path }) => path[0] !== name)];
}

/** The list is typed out, or is just `{{ some.name }}`. */
function firstOf(list: Json | undefined, sources: Source[]): Json {
  const liquid = soleOutput(textOf(list));
  return at(liquid ? lookUp(namesIn(liquid), sources) : list, [0]) ?? null;
}

/** What is inside a value, by the names that Liquid has for it. */
export function membersOf(value: Json | undefined): [string, Json][] {
  if (Array.isArray(value)) {
    return [
      ["size", `${value.length}`],
      ["first", value[0] ?? null],
    ];
  }
  return isObject(value) ? Object.entries(value).map(([key, inner]) => [nameOf(key), inner ?? null]) : [];
}

export function lookUp(names: string[], sources: Source[]): Json | undefined {
  const root: JsonObject = { steps: {} };
  for (const { path, value } of sources) {
    if (path[1]) (root.steps as JsonObject)[path[1]] = value;
    else root[path[0] as string] = value;
  }
  const inside = (value: Json | undefined, name: string) => membersOf(value).find(([own]) => own === name)?.[1];
  return names.reduce(inside, root);
}

export interface Offer {
  heading: string;
  /** `event.customer.email`. */
  liquid: string;
  value: Json;
}

export function offers(sources: Source[]): Offer[] {
  function inside(heading: string, liquid: string, value: Json, depth: number): Offer[] {
    const members = depth < DEEPEST ? membersOf(value) : [];
    const own = isObject(value) ? [] : [{ heading, liquid, value }];
    const inner = members.flatMap(([name, member]) => inside(heading, liquid + spelled(name), member, depth + 1));
    return [...own, ...inner];
  }
  return sources.flatMap(({ heading, path: [root = "", ...rest], value }) =>
    inside(heading, root + rest.map(spelled).join(""), value, 0),
  );
}

/** A value in a few words. */
export function glimpse(value: Json | undefined): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return isContainer(value) ? "…" : textOf(value).slice(0, 80);
}
