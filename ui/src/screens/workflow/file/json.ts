// JSON that comes back out exactly as it went in: every digit, and every name in its place.

import { LosslessNumber, parse, stringify } from "lossless-json";
import type { Patch } from "../../../bindings";

export type Json = null | boolean | string | LosslessNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}
export type Path = readonly (string | number)[];

/** JavaScript sorts names that are numbers, and swallows `__proto__`. Behind this mark they are like any other. */
const MARK = "\uE000";
const STRINGS = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?/g;

export function keyOf(name: string): string {
  return /^(\d+$|__proto__$|isLosslessNumber$|\uE000)/.test(name) ? MARK + name : name;
}

export function nameOf(key: string | number): string {
  return typeof key === "string" && key.startsWith(MARK) ? key.slice(1) : `${key}`;
}

function withNames(text: string, change: (name: string) => string): string {
  return text.replace(STRINGS, (whole, name: string, colon?: string) => (colon ? `"${change(name)}"${colon}` : whole));
}

export function read(text: string): Json {
  return parse(withNames(text, keyOf)) as Json;
}

export function tryRead(text: string): Json | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

export function write(value: Json, indent?: number): string {
  const text = stringify(value, null, indent) ?? "null";
  return text.includes(MARK) ? withNames(text, nameOf) : text;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber);
}

export function isContainer(value: Json | undefined): value is Json[] | JsonObject {
  return Array.isArray(value) || isObject(value);
}

export function number(value: number | string): LosslessNumber {
  return new LosslessNumber(`${value}`);
}

/** A plain value as it is typed. */
export function textOf(value: Json | undefined): string {
  if (value instanceof LosslessNumber) return value.value.replace(/\.0$/, "");
  return typeof value === "string" || typeof value === "boolean" ? `${value}` : "";
}

export function at(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, key) => (isContainer(value) && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined),
    root,
  );
}

/** A copy with this value at the path, or without one. All else is shared with the original. */
export function withValue<Root extends Json | undefined>(root: Root, path: Path, value: Json | undefined): Root {
  const [key, ...rest] = path;
  if (key === undefined) return value as Root;
  const inner = withValue(at(root, [key]), rest, value);
  if (Array.isArray(root)) {
    return (inner === undefined ? root.toSpliced(Number(key), 1) : root.with(Number(key), inner)) as Root;
  }
  const copy: JsonObject = { ...(isObject(root) && root), [key]: inner };
  if (inner === undefined) delete copy[key];
  return copy as Root;
}

/** All that the core has left alone keeps its digits, and its identity. */
export function patched<Root extends Json>(root: Root, { path, value }: Patch): Root {
  const keys = path.reduce<Path>((keys, name) => [...keys, Array.isArray(at(root, keys)) ? name : keyOf(name)], []);
  return withValue(root, keys, read(value));
}

export function startsWith(path: Path, beginning: Path): boolean {
  return beginning.every((key, index) => path[index] === key);
}

/** How Liquid reaches a member: `.total`, or `["2nd"]` where a dot would not do. */
export function spelled(name: string): string {
  return /^[a-z_][\w-]*$/i.test(name) ? `.${name}` : name.includes('"') ? `['${name}']` : `["${name}"]`;
}
