// A dialog with a list to choose from by typing. Whoever shows it does the filtering.

import { Command } from "cmdk";
import type { ReactNode } from "react";
import "./overlay.css";

interface CommandDialogProps {
  label: string;
  placeholder: string;
  value: string;
  onChange: (typed: string) => void;
  onClose: () => void;
  children: ReactNode;
}

export function CommandDialog({ label, placeholder, value, onChange, onClose, children }: CommandDialogProps) {
  return (
    <Command.Dialog
      open
      onOpenChange={onClose}
      label={label}
      shouldFilter={false}
      loop
      overlayClassName="scrim"
      contentClassName="dialog palette"
    >
      <Command.Input placeholder={placeholder} value={value} onValueChange={onChange} />
      <Command.List>{children}</Command.List>
    </Command.Dialog>
  );
}
