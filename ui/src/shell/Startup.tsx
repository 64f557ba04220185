// On the desktop: holds the screens back until the engine runs, and says why if it cannot.

import { useQuery } from "@tanstack/react-query";
import { Lock, PowerOff } from "lucide-react";
import type { ReactNode } from "react";
import { Button, DialogButton, Empty, Loading } from "../components";
import { askingOnce, asProblem, sessionQuery } from "../engine";
import { EnginesDialog } from "../screens/engines/EnginesDialog";
import { NetworkDialog } from "../screens/settings/Network";

function Starting() {
  const upgrade = useQuery({ ...askingOnce("upgradeProgress"), refetchInterval: 500 }).data;
  return <Loading>{`${upgrade ?? "Starting Reprise"}…`}</Loading>;
}

export function Startup({ children }: { children: ReactNode }) {
  const session = useQuery(sessionQuery);
  const known = useQuery({ ...askingOnce("knownEngines"), enabled: session.isError }).data;
  if (session.data) return children;
  const problem = session.error && asProblem(session.error);
  const isOwnEngine = known?.every(({ chosen }) => !chosen);
  const actions = (
    <>
      <Button look="primary" onClick={() => void session.refetch()}>
        Try again
      </Button>
      {isOwnEngine && <DialogButton dialog={<NetworkDialog />}>Change the address</DialogButton>}
      <DialogButton dialog={<EnginesDialog />}>Choose an engine</DialogButton>
    </>
  );
  return (
    <main className="startup">
      {problem ? (
        <Empty icon={problem.status === 401 ? Lock : PowerOff} title={problem.title} actions={actions}>
          {problem.detail.split("\n").map((paragraph) => (
            <p key={paragraph}>{paragraph}</p>
          ))}
        </Empty>
      ) : (
        <Starting />
      )}
    </main>
  );
}
