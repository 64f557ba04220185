// Says how many rows are ticked, beside what can be done with them.

import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Choice } from "./choice";
import "./ChosenBar.css";

export function ChosenBar({ choice, words, children }: { choice: Choice; words: string; children: ReactNode }) {
  if (!choice.all && choice.ids.length === 0) return null;
  return (
    <div className="chosen-bar inline">
      {children}
      <button type="button" className="chip" data-on title="Choose none" onClick={choice.clear}>
        {words} chosen
        <X />
      </button>
    </div>
  );
}
