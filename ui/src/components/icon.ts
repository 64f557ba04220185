// The icons that the core's descriptions bring with them.

import { createLucideIcon, type IconNode, type LucideIcon } from "lucide-react";

const SHAPES = "path, circle, ellipse, rect, line, polyline, polygon";

/** Only plain shapes are taken, as the engine that sent them may be someone else's. Each call makes a new component. */
export function iconOf(svg: string): LucideIcon {
  const shapes = new DOMParser().parseFromString(`<svg>${svg}</svg>`, "image/svg+xml").querySelectorAll(SHAPES);
  const nodes = [...shapes].map(({ tagName, attributes }, key) => [
    tagName,
    { ...Object.fromEntries([...attributes].map(({ name, value }) => [name, value])), key: `${key}` },
  ]);
  return createLucideIcon("described", nodes as IconNode);
}
