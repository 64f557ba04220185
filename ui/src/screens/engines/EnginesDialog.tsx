// Which engine the window shows: this computer's, a team's, or the practice shop's.

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { FlaskConical, Laptop, Server, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { commands } from "../../bindings";
import { Button } from "../../components/controls";
import { Confirm, Dialog } from "../../components/Dialog";
import { Loaded } from "../../components/feedback";
import { Tag } from "../../components/status";
import { askingOnce, sessionQuery } from "../../engine/queries";
import { ConnectDialog, reopen } from "./ConnectDialog";

export function EnginesDialog({ onClose }: { onClose: () => void }) {
  const known = useQuery(askingOnce("knownEngines"));
  const [connecting, setConnecting] = useState(false);
  const choose = useMutation({ mutationFn: commands.chooseEngine, onSuccess: reopen });
  const [forgetting, setForgetting] = useState<string>();
  const practise = useMutation({ mutationFn: () => commands.choosePractice(true), onSuccess: reopen });
  // There is none while an engine cannot start.
  const session = useQueryClient().getQueryData(sessionQuery.queryKey);
  if (connecting) return <ConnectDialog onClose={onClose} />;
  if (forgetting !== undefined) {
    return (
      <Confirm
        title={`Forget “${forgetting}”?`}
        description="Its token is removed from this computer, and cannot be shown again. To come back, you need a new one from its admin. The engine itself goes on running."
        action="Forget it"
        onConfirm={() => commands.forgetEngine(forgetting).then(() => known.refetch())}
        onClose={() => setForgetting(undefined)}
      />
    );
  }

  const state = (name: string | null, chosen: boolean) =>
    chosen ? (
      <Tag tone="good">Chosen</Tag>
    ) : (
      <Button aria-label={`Show ${name ?? "this computer"}`} onClick={() => choose.mutate(name)}>
        Show
      </Button>
    );
  return (
    <Dialog
      title="Engines"
      description="An engine runs workflows and keeps their history. This computer's goes on running while you look at another."
      action="Connect to a team's engine"
      progress={{ isPending: choose.isPending, error: choose.error }}
      onSubmit={() => setConnecting(true)}
      onClose={onClose}
    >
      <Loaded query={known}>
        {(engines) => (
          <ul className="card divided rows">
            {!session?.practice_only && (
              <EngineLine icon={<Laptop />} name="This computer" detail="Runs until you quit Reprise">
                {state(null, !session?.practice && !engines.some(({ chosen }) => chosen))}
              </EngineLine>
            )}
            {engines.map(({ name, address, chosen }) => (
              <EngineLine key={name} icon={<Server />} name={name} detail={address}>
                {!chosen && (
                  <Button
                    look="quiet"
                    icon={Trash2}
                    aria-label={`Forget ${name}`}
                    onClick={() => setForgetting(name)}
                  />
                )}
                {state(name, chosen && !session?.practice)}
              </EngineLine>
            ))}
            <EngineLine
              icon={<FlaskConical />}
              name="Practice shop"
              detail="Pretend orders, thrown away when you leave"
            >
              {session?.practice ? (
                <Tag tone="good">Chosen</Tag>
              ) : (
                <Button aria-label="Show the practice shop" onClick={() => practise.mutate()}>
                  Show
                </Button>
              )}
            </EngineLine>
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}

function EngineLine({
  icon,
  name,
  detail,
  children,
}: {
  icon: ReactNode;
  name: string;
  detail: string;
  children: ReactNode;
}) {
  return (
    <li className="line">
      <span className="tile">{icon}</span>
      <span className="grow two-lines">
        <strong className="clip">{name}</strong>
        <span className="clip small faint">{detail}</span>
      </span>
      {children}
    </li>
  );
}
