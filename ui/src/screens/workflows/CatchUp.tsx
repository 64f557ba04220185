// Starts a workflow for the events that came while it was off.

import { useMutation } from "@tanstack/react-query";
import { History } from "lucide-react";
import { commands, type WorkflowCard } from "../../bindings";
import { Button, Dialog, DialogButton, Loaded, Notice, Refusal, Time, useClose } from "../../components";
import { May, useAskingOnce, useStart } from "../../engine";
import { count } from "../../lib/format";

export function MissedEvents({ card }: { card: WorkflowCard }) {
  const { missed = 0, state } = card;
  if (missed === 0 || state === "archived") return null;
  const offer = (
    <May as="support">
      <DialogButton dialog={<CatchUpDialog card={card} />}>Catch up</DialogButton>
    </May>
  );
  return (
    <Notice icon={History} actions={offer}>
      {count(missed, "event")} came while it was off, and started no run.
    </Notice>
  );
}

function CatchUpDialog({ card: { id, name, version, state } }: { card: WorkflowCard }) {
  const query = useAskingOnce("missedEvents", id);
  const events = query.data?.events ?? 0;
  const start = useStart("/jobs/$id", (key) =>
    commands.startCatchUp({ workflow: id, since: null, batch_size: null }, key),
  );
  const forget = useMutation({ mutationFn: () => commands.forgetMissedEvents(id), onSuccess: useClose() });
  return (
    <Dialog
      title={`Catch up “${name}”`}
      description={`A job starts version ${version} for each event that came while it was off.`}
      action={events ? `Start ${count(events, "run")}` : "Start"}
      disabled={events === 0 || state === "watching"}
      mutation={start}
      aside={<Button mutation={forget}>Do not catch up</Button>}
      outcome={<Refusal error={forget.error} />}
    >
      <Loaded query={query}>
        {({ first_at, last_at }) => (
          <div className="stack tight">
            {first_at && last_at ? (
              <Notice icon={History}>
                <p>
                  <strong>{count(events, "event")}</strong>
                  {events > 1 && (
                    <>
                      , from <Time at={first_at} inSentence /> to
                    </>
                  )}
                  {events === 1 && ","} <Time at={last_at} inSentence />
                </p>
              </Notice>
            ) : (
              <Notice>No event is left to catch up on.</Notice>
            )}
            {state === "paused" && <Notice tone="doubt">It is paused, so the runs wait until it is on again.</Notice>}
            {state === "watching" && <Notice tone="doubt">It is only watching. Switch it on to catch up.</Notice>}
            <p className="small faint">
              These are the events that reached Reprise. For those that Shopify never sent, choose “Run over a search”
              in the workflow's menu.
            </p>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
