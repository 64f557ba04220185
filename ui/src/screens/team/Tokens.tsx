// The named tokens, each with the way to revoke it.

import { KeyRound } from "lucide-react";
import { commands, type Token } from "../../bindings";
import { Confirm, DialogButton, Empty, Loaded, Sheet, Tag, TileLine, Time } from "../../components";
import { ROLES, useAsking } from "../../engine";

export function Tokens() {
  const query = useAsking("tokens");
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
