// Makes a token, and shows it this one time.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type Role } from "../../bindings";
import { CopyButton, Dialog, entries, type Options, SelectField, TextField, useClose } from "../../components";
import { ROLES } from "../../engine";

const ROLE_OPTIONS = Object.fromEntries(entries(ROLES).map(([role, { label }]) => [role, label])) as Options<Role>;

export function NewTokenDialog() {
  const close = useClose();
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("support");
  const issue = useMutation({ mutationFn: () => commands.issueToken(name.trim(), role), gcTime: 0 });
  if (issue.data) {
    const { token, secret } = issue.data;
    return (
      <Dialog
        title={`The token for ${token.name}`}
        description="Pass it on now, with this engine's address. It cannot be shown again."
        action="Done"
        onSubmit={close}
      >
        <div className="card line">
          <code className="grow token-secret">{secret}</code>
          <CopyButton text={() => secret} label="Copy the token" />
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog
      title="New token"
      description="It lets one person or program use this engine from elsewhere."
      action="Make the token"
      disabled={!name.trim()}
      mutation={issue}
    >
      <div className="pair">
        <TextField
          label="Name"
          hint="Shown beside everything that they do."
          maxLength={64}
          value={name}
          onChange={setName}
        />
        <SelectField label="Role" hint={ROLES[role].may} value={role} options={ROLE_OPTIONS} onChange={setRole} />
      </div>
    </Dialog>
  );
}
