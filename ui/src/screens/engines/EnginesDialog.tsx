// Which engine the window shows: this computer's, a team's, or the practice shop's.

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { FlaskConical, Laptop, Server, Trash2 } from "lucide-react";
import { useState } from "react";
import { commands } from "../../bindings";
import { Button, Confirm, Dialog, Loaded, Tag, TileLine } from "../../components";
import { sessionQuery, useAskingOnce } from "../../engine";
import { ConnectDialog, reopen } from "./ConnectDialog";

export function EnginesDialog() {
  const known = useAskingOnce("knownEngines");
  const [connecting, setConnecting] = useState(false);
  const choose = useMutation({ mutationFn: commands.chooseEngine, onSuccess: reopen });
  const [forgetting, setForgetting] = useState<string>();
  const practise = useMutation({ mutationFn: () => commands.choosePractice(true), onSuccess: reopen });
  // There is none while an engine cannot start.
  const session = useQueryClient().getQueryData(sessionQuery.queryKey);
  if (connecting) return <ConnectDialog />;
  if (forgetting !== undefined) {
    return (
      <Confirm
        title={`Forget “${forgetting}”?`}
        description="Its token is removed from this computer, and cannot be shown again. To come back, you need a new one from its admin. The engine itself goes on running."
        action="Forget it"
        danger
        onConfirm={() => commands.forgetEngine(forgetting).then(() => known.refetch())}
        onClose={() => setForgetting(undefined)}
      />
    );
  }

  const state = (label: string, chosen: boolean | undefined, show: () => void) =>
    chosen ? (
      <Tag tone="good">Chosen</Tag>
    ) : (
      <Button aria-label={`Show ${label}`} onClick={show}>
        Show
      </Button>
    );
  return (
    <Dialog
      title="Engines"
      description="An engine runs workflows and keeps their history. This computer's goes on running while you look at another."
      action="Connect to a team's engine"
      progress={choose}
      onSubmit={() => setConnecting(true)}
    >
      <Loaded query={known}>
        {(engines) => (
          <ul className="card divided rows">
            {!session?.practice_only && (
              <TileLine icon={Laptop} name="This computer" detail="Runs until you quit Reprise">
                {state("this computer", !session?.practice && !engines.some(({ chosen }) => chosen), () =>
                  choose.mutate(null),
                )}
              </TileLine>
            )}
            {engines.map(({ name, address, chosen }) => (
              <TileLine key={name} icon={Server} name={name} detail={address}>
                {!chosen && (
                  <Button
                    look="quiet"
                    icon={Trash2}
                    aria-label={`Forget ${name}`}
                    onClick={() => setForgetting(name)}
                  />
                )}
                {state(name, chosen && !session?.practice, () => choose.mutate(name))}
              </TileLine>
            ))}
            <TileLine icon={FlaskConical} name="Practice shop" detail="Pretend orders, thrown away when you leave">
              {state("the practice shop", session?.practice, () => practise.mutate())}
            </TileLine>
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
