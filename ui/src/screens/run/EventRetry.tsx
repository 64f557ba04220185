// A failed run's pending event retry.

import { useMutation } from "@tanstack/react-query";
import { commands } from "../../bindings";
import { Button, Countdown, Notice, Refusal, Time } from "../../components";
import { May, useStart } from "../../engine";

export function EventRetry({ run, at }: { run: string; at: string }) {
  const start = useStart("/runs/$id", () => commands.startEventRetry(run));
  const cancel = useMutation({ mutationFn: () => commands.cancelEventRetry(run) });
  const actions = (
    <May as="support">
      <Button mutation={start}>Start now</Button>
      <Button mutation={cancel}>Cancel the retry</Button>
    </May>
  );
  return (
    <>
      <Notice tone="busy" actions={actions}>
        <p>
          An event retry starts <Countdown to={at} /> (<Time at={at} />
          ). It repeats only what is safe to repeat.
        </p>
      </Notice>
      <Refusal error={start.error ?? cancel.error} />
    </>
  );
}
