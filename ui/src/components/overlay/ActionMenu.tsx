// A button that opens a list of things to do.

import * as Menu from "@radix-ui/react-dropdown-menu";
import { Ellipsis, type LucideIcon } from "lucide-react";
import { Button } from "../controls";
import "./overlay.css";

export interface MenuAction {
  label: string;
  icon?: LucideIcon;
  keys?: string;
  run: () => void;
}

export function ActionMenu({ label, actions }: { label: string; actions: (MenuAction | false)[] }) {
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button look="quiet" icon={Ellipsis} aria-label={label} />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          {actions
            .filter((action) => action !== false)
            .map(({ label, icon: Icon, keys, run }) => (
              <Menu.Item key={label} className="menu-item" onSelect={run}>
                {Icon && <Icon className="faint" />}
                <span className="grow">{label}</span>
                {keys && <kbd>{keys}</kbd>}
              </Menu.Item>
            ))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
