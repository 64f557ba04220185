// The named tokens: making one, and revoking it.

import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { commands, type Role, type Token } from "../../bindings";
import {
  Confirm,
  CopyButton,
  Dialog,
  DialogButton,
  Empty,
  entries,
  Loaded,
  type Options,
  SelectField,
  Sheet,
  Tag,
  TextField,
  TileLine,
  Time,
  useClose,
} from "../../components";
import { asking, ROLES } from "../../engine";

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
  const detail = (
    <>
      {ROLES[role].label} · {revoked_at ? "revoked" : "made"} <Time at={revoked_at ?? created_at} inSentence />
    </>
  );
  return (
    <TileLine icon={KeyRound} name={name} detail={detail}>
      {revoked_at ? (
        <Tag>Revoked</Tag>
      ) : (
        <DialogButton data-row aria-label={`Revoke ${name}`} dialog={<RevokeDialog name={name} />}>
          Revoke
        </DialogButton>
      )}
    </TileLine>
  );
}

function RevokeDialog({ name }: { name: string }) {
  return (
    <Confirm
      title={`Revoke the token of ${name}?`}
      description="It stops working at once, and cannot be brought back. Jobs that it started go on."
      action="Revoke"
      danger
      onConfirm={() => commands.revokeToken(name)}
    />
  );
}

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
