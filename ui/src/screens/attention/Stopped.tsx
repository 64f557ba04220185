// A workflow that is paused, off or watching, and has runs that wait for it.

import { useMutation } from "@tanstack/react-query";
import { CirclePause } from "lucide-react";
import { commands, type StoppedWorkflow } from "../../bindings";
import { Button, DialogButton, Notice, Refusal, TextLink } from "../../components";
import { ALL_RUNS, May } from "../../engine";
import { breakdown } from "../../lib/format";
import { CancelRunsDialog } from "../jobs/CancelRunsDialog";
import { GoLiveDialog } from "../workflows/StateSwitch";

export function Stopped({ workflow: { id, name, state, queued, waiting } }: { workflow: StoppedWorkflow }) {
  const switchOn = useMutation({ mutationFn: () => commands.setWorkflowState(id, "on") });
  const cancel = (
    <CancelRunsDialog
      filter={{ ...ALL_RUNS, workflow: id, only_watched: false }}
      description={`For all runs of “${name}” that have not ended.`}
    />
  );
  const actions = (
    <May as="support">
      <DialogButton look="quiet" dialog={cancel}>
        {queued + waiting === 1 ? "Cancel it" : "Cancel them"}
      </DialogButton>
      <May as="editor">
        {state === "watching" ? (
          <DialogButton dialog={<GoLiveDialog id={id} name={name} />}>Switch on</DialogButton>
        ) : (
          <Button mutation={switchOn}>Switch on</Button>
        )}
      </May>
    </May>
  );
  return (
    <>
      <Notice tone="doubt" icon={CirclePause} actions={actions}>
        <strong>
          “{name}” is {state}
        </strong>
        <p className="soft">
          Runs that wait for it:{" "}
          <TextLink to="/runs" search={{ workflow: id }}>
            {breakdown({ queued, waiting })}
          </TextLink>
        </p>
      </Notice>
      <Refusal error={switchOn.error} />
    </>
  );
}
