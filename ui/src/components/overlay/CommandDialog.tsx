// A dialog with a list to choose from by typing. Whoever shows it does the filtering.

import { Command } from "cmdk";
import type { ReactNode } from "react";
import { useClose } from "./opening";
import "./overlay.css";

interface CommandDialogProps {
  label: string;
  placeholder: string;
  value: string;
  onChange: (typed: string) => void;
  children: ReactNode;
}

export function CommandDialog({ label, placeholder, value, onChange, children }: CommandDialogProps) {
  const close = useClose();
  return (
    <Command.Dialog
      open
      onOpenChange={close}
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
