// A version's writes one by one, or the events that took one of its branches.

import { CircleCheck, CircleHelp, CircleMinus, Eye, GitBranch, ListX, type LucideIcon } from "lucide-react";
import type { DeedFilter, DeedOutcome } from "../../../bindings";
import { Empty, RunLink, TimeCell, type Tone, ToneIcon } from "../../../components";
import { LiveList } from "../../../components/list";
import { usePages } from "../../../engine";
import { itemName } from "../../../lib/format";

export const OUTCOMES: Record<DeedOutcome, { label: string; tone: Tone; icon: LucideIcon }> = {
  yes: { label: "Yes", tone: "plain", icon: GitBranch },
  no: { label: "No", tone: "plain", icon: CircleMinus },
  sent: { label: "Sent", tone: "good", icon: CircleCheck },
  maybe_sent: { label: "May have gone through", tone: "doubt", icon: CircleHelp },
  would_have_sent: { label: "Would have been sent", tone: "plain", icon: Eye },
};

export function DeedList({ id, version, filter }: { id: string; version: number; filter: DeedFilter }) {
  const deeds = usePages("deeds", id, version, filter);
  return (
    <LiveList
      key={`${filter.step} ${filter.outcome}`}
      pages={deeds}
      className="deeds"
      keyOf={({ run, position }) => `${run} ${position}`}
      head={["", "About", "Step", "Details", ["When", "end"]]}
      empty={
        <Empty icon={ListX} title="Nothing to list">
          {filter.step ? "This has not happened in this version." : "This version has changed nothing."}
        </Empty>
      }
    >
      {({ run, subject, title, item, outcome, words, at }) => (
        <>
          <ToneIcon {...OUTCOMES[outcome]} />
          <RunLink id={run} className="clip" data-row>
            {subject}
          </RunLink>
          <span className="clip soft">
            {title} <span className="faint">{itemName(item)}</span>
          </span>
          <span className="clip">{words}</span>
          <TimeCell className="end soft" at={at} />
        </>
      )}
    </LiveList>
  );
}
