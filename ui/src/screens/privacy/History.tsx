// How long history is kept.

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../../bindings";
import { Button, Dialog, Done, Form, Intro, Loaded, Refusal, TextField } from "../../components";
import { asking, May } from "../../engine";
import { count } from "../../lib/format";

const retentionQuery = asking("retention");

export function History() {
  const query = useQuery(retentionQuery);
  return (
    <section className="card padded stack">
      <Loaded query={query}>
        {({ days }) => (
          <>
            <Intro title="History">
              Finished runs and their events are removed after {count(days, "day")}. Whatever is waiting, or needs
              attention or review, stays. So does the record of what is done only once.
            </Intro>
            <May as="admin">
              <DaysForm saved={days} />
            </May>
          </>
        )}
      </Loaded>
    </section>
  );
}

function DaysForm({ saved }: { saved: number }) {
  const client = useQueryClient();
  const [typed, setTyped] = useState(String(saved));
  const [asking, setAsking] = useState(false);
  const days = Number(typed);
  const save = useMutation({
    mutationFn: () => commands.saveRetention({ days }),
    onSuccess: (retention) => client.setQueryData(retentionQuery.queryKey, retention),
    onSettled: () => setAsking(false),
  });
  return (
    <>
      <Form className="stack" onSubmit={() => (days < saved ? setAsking(true) : save.mutate())}>
        <div className="pair">
          <TextField
            label="Days to keep"
            required
            type="number"
            min={1}
            max={36_500}
            value={typed}
            onChange={(text) => {
              save.reset();
              setTyped(text);
            }}
          />
        </div>
        <Refusal error={save.error} />
        <div className="inline">
          <Button type="submit" disabled={days === saved} busy={save.isPending}>
            Change
          </Button>
          <Done when={save.isSuccess}>Changed.</Done>
        </div>
      </Form>
      {asking && (
        <Dialog
          title={`Keep only ${count(days, "day")}?`}
          description="Finished runs that are older are removed now, with their events. That cannot be undone."
          action="Remove older runs"
          danger
          mutation={save}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
