// The button that plays a whole outage of the warehouse.

import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Play } from "lucide-react";
import { commands } from "../../bindings";
import { Button, Intro, Refusal } from "../../components";

export function OutageStory() {
  const navigate = useNavigate();
  const start = useMutation({ mutationFn: commands.startOutage });
  // Given with the press, so that it does not fetch back someone who has gone elsewhere meanwhile.
  const watch = { onSuccess: () => void navigate({ to: "/attention" }) };
  return (
    <section className="card padded stack tight">
      <div className="inline practice-story">
        <Intro title="Watch an outage heal">
          The warehouse goes down while 60 orders are paid. Five are then canceled, and four change their address. Ten
          seconds later it is back, and takes 2 requests a second.
        </Intro>
        <Button look="primary" icon={Play} busy={start.isPending} onClick={() => start.mutate(undefined, watch)}>
          Start the outage
        </Button>
      </div>
      <Refusal error={start.error} />
    </section>
  );
}
