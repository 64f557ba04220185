// Shown on every screen while an engine waits for a person: a backup, a copy, or a journal that has lost records.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type Restored, type Unfinished } from "../bindings";
import { Confirm, DialogButton, Notice, Segments, Time } from "../components";
import { asking, May, useSession } from "../engine";
import { count } from "../lib/format";

const OUTCOMES: Record<Unfinished, string> = {
  cancel:
    "Its runs and event retries are canceled, its jobs are paused, and missed schedules are skipped. Check any run before you resume it, also one that had failed.",
  start: "Choose this only if none of it has been done. Anything that has been done would happen twice.",
};

const COPY =
  "This is a copy of Reprise's data from another computer or folder. Stop Reprise there for good, or both would act on every order.";
const BEHIND =
  "Reprise has lost its latest records, so it does not know of all that it has done. Check the latest orders on the other side.";

export function RestoreNotice() {
  const enabled = useSession().identity.restored !== null;
  const restored = useQuery({ ...asking("restored"), enabled }).data;
  if (!restored) return null;
  const { reason = "backup" } = restored;
  const confirm = (
    <May as="admin">
      <DialogButton dialog={<ConfirmDialog restored={restored} />}>
        {reason === "backup" ? "Confirm the restore" : "Confirm"}
      </DialogButton>
    </May>
  );
  return (
    <Notice tone="doubt" actions={confirm}>
      <p>
        {reason === "backup" ? (
          <>
            This is a backup from <Time at={restored.backed_up_at} inSentence />.
          </>
        ) : (
          { copy: COPY, behind: BEHIND }[reason]
        )}{" "}
        Nothing starts until an admin confirms it.
      </p>
    </Notice>
  );
}

function ConfirmDialog({ restored }: { restored: Restored }) {
  const { reason = "backup", runs, jobs, event_retries, polls } = restored;
  const [choice, setChoice] = useState<Unfinished>(reason === "copy" ? "start" : "cancel");
  const retries = `${event_retries} event ${event_retries === 1 ? "retry" : "retries"}`;
  return (
    <Confirm
      title={`What about the ${reason === "backup" ? "backup's " : ""}unfinished work?`}
      description={`It has ${count(runs, "run")}, ${count(jobs, "job")} and ${retries} unfinished. They may have been done since.`}
      action="Confirm"
      danger={choice === "start" && reason !== "copy"}
      onConfirm={() => commands.confirmRestore({ unfinished: choice })}
    >
      <div>
        <Segments
          label="Unfinished work"
          value={choice}
          options={{ cancel: "Call it off", start: "Start it" }}
          onChange={setChoice}
        />
      </div>
      <p className="soft">{OUTCOMES[choice]}</p>
      {polls && reason !== "copy" && (
        <Notice>
          Reprise asks your store only for what happens from now on. To catch up on the time in which it was not
          running, open a workflow and press “Run over a search”.
        </Notice>
      )}
    </Confirm>
  );
}
