// What a held run waits for, and where a person can do something about that.

import type { Awaits } from "../../bindings";
import { ButtonLink, Notice } from "../../components";

export function Awaiting({ awaits, workflow }: { awaits: Awaits; workflow: string }) {
  switch (awaits) {
    case "outage":
      return (
        <Notice tone="busy" actions={<ButtonLink to="/attention">See the outage</ButtonLink>}>
          It goes on by itself once the other side is back, with all its tries.
        </Notice>
      );
    case "workflow":
      return (
        <Notice
          tone="busy"
          actions={
            <ButtonLink to="/workflows/$id" params={{ id: workflow }}>
              Open the workflow
            </ButtonLink>
          }
        >
          It goes on once its workflow is switched on.
        </Notice>
      );
    case "destination":
      return (
        <Notice tone="busy" actions={<ButtonLink to="/connections">See the limits</ButtonLink>}>
          Reprise keeps to the pace that the other side takes. Waiting uses up none of its tries.
        </Notice>
      );
    default:
      return null;
  }
}
