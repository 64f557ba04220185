// What the picker lists: the store's values as the core has ranked them, and then those of the example.

import type { OfferedValues, ValueKind } from "../../../bindings";
import { byHeading } from "../../../lib/search";
import { at, spelled, startsWith } from "../file/json";
import { namesIn } from "../file/outputs";
import { glimpse, type Offer, type Source } from "../file/values";
import { guessKind, type Value } from "./kinds";
import { inWords, joined, nameAt, type Names } from "./names";

const MOST_PER_SOURCE = 60;

export interface Entry {
  /** Tells it from the others. */
  key: string;
  heading: string;
  label: string;
  /** The label, less what the heading says. */
  name: string;
  /** Not set for what can only be opened. */
  value: Value | undefined;
  /** Not set for the store's values, whose examples come later. */
  example?: string;
  about?: string;
  opens?: string;
}

export interface Wanted {
  wantsList?: boolean;
  /** The value will stand among words. */
  wantsWords?: boolean;
}

const isList = (kind: ValueKind | undefined) => kind === "list" || kind === "texts";

/** `inside` is what every label begins with, and need not be repeated. */
export function storeEntries(offered: OfferedValues | undefined, wanted: Wanted, inside: string | undefined): Entry[] {
  return (offered?.offers ?? []).map(({ heading, value, in_words, about, opens }) => {
    const known = joined([inside ?? heading, ""]);
    const fits = wanted.wantsList ? isList(value.kind) : value.kind !== "group";
    return {
      key: `${heading} ${value.liquid}`,
      heading,
      label: value.label,
      name: value.label.startsWith(known) ? value.label.slice(known.length) : value.label,
      value: fits ? { ...value, liquid: (wanted.wantsWords && in_words) || value.liquid } : undefined,
      about: about ?? undefined,
      opens: opens ?? undefined,
    };
  });
}

export function exampleEntries(
  offers: Offer[],
  typed: string,
  wanted: Wanted,
  covers: string[],
  names: Names,
): Entry[] {
  const words = typed.toLowerCase().split(/[\s_]+/);
  const isCovered = (liquid: string) => covers.some((name) => startsWith(namesIn(liquid), namesIn(name)));
  const entries = offers
    .filter(({ liquid, value }) => !isCovered(liquid) && (!wanted.wantsList || typed || Array.isArray(value)))
    .map(({ heading, liquid, value }) => ({ heading, liquid, value, name: ownName(liquid), example: glimpse(value) }))
    .filter(({ heading, liquid, name, example }) => {
      const text = `${heading} ${liquid} ${name} ${example}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
  const begins = ({ name }: { name: string }) => Number(name.toLowerCase().startsWith(words.join(" ")));
  return byHeading(entries.sort((a, b) => begins(b) - begins(a)))
    .flatMap(([, entries]) => entries.slice(0, MOST_PER_SOURCE))
    .map(({ liquid, value, ...entry }) => {
      const { label } = nameAt(names, { step: undefined }, liquid);
      return { ...entry, key: liquid, label, value: { liquid, label, kind: guessKind(liquid, value), choices: [] } };
    });
}

/** A write is not sent to see its answer, so a field of that can be named by typing. */
export function namedEntries(sources: Source[], typed: string, listed: Entry[], names: Names): Entry[] {
  const answer = sources.find(({ path, value }) => path[0] === "output" && at(value, ["body"]) !== undefined);
  const name = typed.trim();
  if (!answer || !/^[\w-]+(\.[\w-]+)*$/.test(name)) return [];
  const liquid = `output.body${name.split(".").map(spelled).join("")}`;
  if (listed.some(({ key }) => key === liquid)) return [];
  const { label } = nameAt(names, { step: undefined }, liquid);
  const value = { liquid, label, kind: undefined, choices: [] };
  const example = `if it has a field “${name}”`;
  return [{ key: liquid, heading: answer.heading, label, name: ownName(liquid), value, example }];
}

/** What a field is about, such as a loop's item, goes before the store's values even if it comes from the event. */
export function nearestFirst(entries: Entry[]): Entry[] {
  const isNear = ({ example, key }: Entry) => example !== undefined && /^(item|entry\d*|output|error)\b/.test(key);
  return entries.toSorted((a, b) => Number(isNear(b)) - Number(isNear(a)));
}

/** `event.shipping_address.city` is "Shipping address › City", under the heading of the event. */
function ownName(liquid: string): string {
  const names = namesIn(liquid);
  const own = names.slice(names[0] === "steps" ? 2 : names[0] === "run" ? 0 : 1);
  return joined((own.length > 0 ? own : names.slice(-1)).map((name) => inWords(name.replace(/^entry\d*$/, "item"))));
}
