// The list of steps to add, with each ready-made action and each of a service's as an entry of its own.

import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { ClipboardPaste, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { CommandDialog, useClose } from "../../../components";
import { connectionsQuery } from "../../../engine";
import { byHeading, matching } from "../../../lib/search";
import { startOf, startOfAction } from "../file/described";
import type { JsonObject } from "../file/json";
import { freeId, type Step, titleOf } from "../file/tree";
import { suggestedFields } from "../forms/special";
import { actionsQuery, useKinds } from "../queries";
import { clipboard } from "./arrange";

interface Entry {
  label: string;
  about: string;
  heading: string;
  keywords?: string;
  Icon: LucideIcon;
  choose: () => void;
}

interface AddStepProps {
  takenIds: () => Set<string>;
  onAdd: (step: Step) => void;
  onPaste: (step: Step) => void;
}

export function AddStep({ takenIds, onAdd, onPaste }: AddStepProps) {
  const close = useClose();
  const [typed, setTyped] = useState("");
  const actions = useQuery(actionsQuery).data ?? [];
  const connections = useQuery(connectionsQuery).data ?? [];
  const copied = clipboard.step;
  const entries = [...useKinds().values()].flatMap((kind): Entry[] => {
    const add = (id: string, title: string, own?: JsonObject) =>
      onAdd({ id: freeId(id, takenIds()), title, kind: kind.name, ...startOf(kind.form, connections), ...own });
    if (kind.variants) {
      return kind.variants.flatMap(({ action, label: heading, Icon }) => {
        if (!action) return [];
        const { name, label, description } = action;
        const choose = () => add(name, label, startOfAction(action, connections));
        return [{ heading, Icon, label, about: description.replace(/\.$/, ""), keywords: name, choose }];
      });
    }
    return kind.form.some(({ control }) => control.type === "action")
      ? actions.map(({ name, label, description, subject, fields }) => ({
          ...kind,
          heading: subject || kind.group,
          label,
          about: description.replace(/\.$/, ""),
          choose: () => add(name, label, { action: name, fields: suggestedFields(fields) }),
        }))
      : [{ ...kind, heading: kind.group, choose: () => add(kind.name, kind.label) }];
  });
  if (copied) {
    entries.unshift({
      heading: "Copied",
      label: `Paste “${titleOf(copied)}”`,
      about: "",
      Icon: ClipboardPaste,
      choose: () => onPaste(copied),
    });
  }
  function pick(choose: () => void) {
    choose();
    close();
  }
  return (
    <CommandDialog
      label="Add a step"
      placeholder="Add a step: tag, email, Slack, wait…"
      value={typed}
      onChange={setTyped}
    >
      <Command.Empty className="padded soft">
        No step is called that. “Shopify Admin API” can do anything in your shop, and “HTTP request” elsewhere.
      </Command.Empty>
      {byHeading(matching(entries, typed)).map(([heading, entries]) => (
        <Command.Group key={heading} heading={heading}>
          {entries.map(({ label, about, Icon, choose }) => (
            <Command.Item
              key={label}
              value={`${heading}: ${label}`}
              className="menu-item"
              onSelect={() => pick(choose)}
            >
              <Icon />
              <span>{label}</span>
              <span className="clip grow small faint">{about}</span>
            </Command.Item>
          ))}
        </Command.Group>
      ))}
    </CommandDialog>
  );
}
