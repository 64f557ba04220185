// The named tokens: making one, and revoking it.

import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { commands, type Role, type Token } from "../../bindings";
import { CopyButton, entries, type Options, SelectField, TextField } from "../../components/controls";
import { Confirm, Dialog, DialogButton } from "../../components/Dialog";
import { Empty, Loaded } from "../../components/feedback";
import { Sheet } from "../../components/Screen";
import { Tag } from "../../components/status";
import { Time } from "../../components/time";
import { asking } from "../../engine/queries";
import { ROLES } from "../../engine/roles";

const ROLE_OPTIONS = Object.fromEntries(entries(ROLES).map(([role, { label }]) => [role, label])) as Options<Role>;

export function Tokens() {
  const query = useQuery(asking("tokens"));
  return (
    <Loaded query={query}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty icon={KeyRound} title="Nobody else has a token yet">
            <p>Give each person a token of their own, with a role. What they do is then listed under their name.</p>
          </Empty>
        ) : (
          <Sheet>
            <ul className="card divided rows">
              {items.map((token) => (
                <TokenLine key={`${token.name} ${token.created_at}`} {...token} />
              ))}
            </ul>
          </Sheet>
        )
      }
    </Loaded>
  );
}

function TokenLine({ name, role, created_at, revoked_at }: Token) {
  return (
    <li className="line">
      <span className="tile">
        <KeyRound />
      </span>
      <span className="grow two-lines">
        <strong className="clip">{name}</strong>
        <span className="small faint">
          {ROLES[role].label} · {revoked_at ? "revoked" : "made"} <Time at={revoked_at ?? created_at} inSentence />
        </span>
      </span>
      {revoked_at ? (
        <Tag>Revoked</Tag>
      ) : (
        <DialogButton
          data-row
          aria-label={`Revoke ${name}`}
          dialog={(close) => <RevokeDialog name={name} onClose={close} />}
        >
          Revoke
        </DialogButton>
      )}
    </li>
  );
}

function RevokeDialog({ name, onClose }: { name: string; onClose: () => void }) {
  return (
    <Confirm
      title={`Revoke the token of ${name}?`}
      description="It stops working at once, and cannot be brought back. Jobs that it started go on."
      action="Revoke"
      onConfirm={() => commands.revokeToken(name)}
      onClose={onClose}
    />
  );
}

export function NewTokenDialog({ onClose }: { onClose: () => void }) {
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
        onSubmit={onClose}
        onClose={onClose}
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
      onClose={onClose}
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
