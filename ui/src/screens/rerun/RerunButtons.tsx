// The ways to get a finished run's event done, as far as the engine allows them.

import { BellOff, Play, RotateCw } from "lucide-react";
import type { NextMove, RunOverview } from "../../bindings";
import { DialogButton } from "../../components";
import { DismissDialog } from "../attention/DismissDialog";
import { ResumeDialog } from "./ResumeDialog";
import { RunAgainDialog } from "./RunAgainDialog";

export function RerunButtons({ overview }: { overview: RunOverview }) {
  const look = (move: NextMove) => (overview.next_move === move ? "primary" : undefined);
  return (
    <>
      {overview.can_run_again && (
        <DialogButton
          look={look("run_again")}
          icon={RotateCw}
          hotkey="a"
          dialog={<RunAgainDialog overview={overview} />}
        >
          Run again
        </DialogButton>
      )}
      {overview.can_resume && (
        <DialogButton look={look("resume")} icon={Play} hotkey="r" dialog={<ResumeDialog overview={overview} />}>
          Resume
        </DialogButton>
      )}
      {overview.next_move === "dismiss" && (
        <DialogButton
          look="primary"
          icon={BellOff}
          dialog={<DismissDialog events={1} which={{ runs: [overview.run.id] }} />}
        >
          Dismiss
        </DialogButton>
      )}
    </>
  );
}
