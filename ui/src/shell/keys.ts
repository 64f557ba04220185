// The keys that work on every screen.

import { useRouter } from "@tanstack/react-router";
import { useRef } from "react";
import { useKeydown } from "../lib/hooks";
import { usePlaces } from "./places";

const ROW_STEPS: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

export const PALETTE_KEYS = navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K";

export function useKeys(openPalette: () => void) {
  const router = useRouter();
  const places = usePlaces();
  const previous = useRef("");
  function act({ key, ctrlKey, metaKey, altKey, repeat }: KeyboardEvent, target: Element): boolean {
    if (target.closest("[role=dialog], [role=menu]")) return false;
    if (ctrlKey || metaKey) {
      if (key === "k") openPalette();
      return key === "k";
    }
    if (target.matches("input[type=search]") && key === "ArrowDown") return moveRow(1);
    if (target.matches("input:not([type=checkbox]), textarea, select, [contenteditable]")) return false;
    if (altKey) {
      if (key === "ArrowLeft") router.history.back();
      if (key === "ArrowRight") router.history.forward();
      return key === "ArrowLeft" || key === "ArrowRight";
    }
    const place = previous.current === "g" && places.find((place) => place.key === key);
    previous.current = key;
    if (place) {
      void router.navigate({ to: place.to });
      return true;
    }
    const ofRow = target.closest("li")?.querySelector<HTMLElement>(`[data-row-key="${CSS.escape(key)}"]`);
    if (ofRow) {
      // A key that is held down must not run through the whole list.
      if (!repeat) ofRow.click();
      return true;
    }
    const step = ROW_STEPS[key];
    return step ? !target.closest(".payload") && moveRow(step) : pressHotkey(key);
  }
  useKeydown((event) => {
    if (!event.defaultPrevented && act(event, event.target as Element)) event.preventDefault();
  });
}

/** Moves the focus to the next or previous element marked `data-row`, starting from the first in sight. */
function moveRow(step: number): boolean {
  const rows = [...document.querySelectorAll<HTMLElement>("main [data-row]")];
  const current = rows.findIndex((row) => row === document.activeElement);
  const inSight = (row: HTMLElement) =>
    row.getBoundingClientRect().top >= (row.closest(".scroller")?.getBoundingClientRect().top ?? 0);
  const next = current < 0 ? rows.find(inSight) : rows[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
  return next !== undefined;
}

/** Focuses and presses the element whose `data-key` is this key. */
function pressHotkey(key: string): boolean {
  const element = document.querySelector<HTMLElement>(`main [data-key="${CSS.escape(key)}"]`);
  element?.focus();
  element?.click();
  return element !== null;
}
