// The frame of whatever is beside the canvas.

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../../components";

interface PanelProps {
  label: string;
  /** In place of the label. */
  heading?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

export function Panel({ label, heading, onClose, children }: PanelProps) {
  return (
    <aside className="panel column" aria-label={label}>
      <header className="inline">
        {heading ?? <h2 className="clip grow">{label}</h2>}
        <Button look="quiet" icon={X} aria-label="Close the panel" data-key="Escape" onClick={onClose} />
      </header>
      {children}
    </aside>
  );
}
