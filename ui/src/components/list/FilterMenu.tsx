// One filter of a list, as a chip that opens its choices.

import * as Menu from "@radix-ui/react-dropdown-menu";
import { Check, ChevronDown } from "lucide-react";
import { entries, type Options } from "../controls";
import "./FilterMenu.css";
import "../overlay/overlay.css";

interface FilterMenuProps<T extends string> {
  label: string;
  /** The words for the current choice. Without them the filter is off. */
  chosen: string | undefined;
  options: Options<T>;
  onChange: (value: T | undefined) => void;
}

export function FilterMenu<T extends string>({ label, chosen, options, onChange }: FilterMenuProps<T>) {
  const item = (value: T | undefined, words: string) => (
    <Menu.Item key={value ?? ""} className="menu-item" onSelect={() => onChange(value)}>
      <span className="clip grow">{words}</span>
      {words === (chosen ?? "Any") && <Check />}
    </Menu.Item>
  );
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="chip" data-on={chosen !== undefined}>
        {label}
        {chosen && <strong className="clip">{chosen}</strong>}
        <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          {item(undefined, "Any")}
          {entries(options).map(([value, words]) => item(value, words))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
