// What publishing would change, how that would have treated past events, and whatever stands in its way.

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { Finding, PublishedDraft, WorkflowState } from "../../bindings";
import { Checkbox, Dialog, Loaded, useClose } from "../../components";
import { askingOnce, useAskingOnce } from "../../engine";
import { BacktestSection } from "./changing/BacktestSection";
import { useBacktest } from "./changing/useBacktest";
import { Differences } from "./Differences";
import { asFinding } from "./file/unread";
import { FindingList } from "./FindingList";
import type { Workbench } from "./workbench";

const EFFECTS: Record<WorkflowState, string> = {
  on: "It handles the events that come from now on. Runs that have begun keep their version.",
  watching: "It records what it would do with each event, and sends nothing until you switch it on.",
  paused: "The workflow stays paused until you switch it on.",
  off: "The workflow stays off until you switch it on.",
  archived: "The workflow stays off until you switch it on.",
};

interface PublishDialogProps {
  bench: Workbench;
  onShow: (finding: Finding) => void;
  onPublished: (published: PublishedDraft) => void;
}

export function PublishDialog({ bench, onShow, onPublished }: PublishDialogProps) {
  const close = useClose();
  const { session, file, text, editing } = bench;
  const { card, published } = editing;
  const check = useAskingOnce("check", card.id, text);
  const files = { before: published ?? "", after: text };
  // The button moves as the changes come in, so it cannot be pressed until they have.
  const changes = useQuery({ ...askingOnce("compare", files), enabled: published !== null });
  const [toWatch, setToWatch] = useState(false);
  const client = useQueryClient();
  const publish = useMutation({
    mutationFn: () => session.publish(toWatch),
    onSuccess(published) {
      close();
      onPublished(published);
      return client.invalidateQueries({ queryKey: ["editing", card.id] });
    },
  });
  const findings = [...bench.unread.map(asFinding), ...(check.data?.findings ?? [])];
  const of = (wanted: string) => findings.filter(({ severity }) => severity === wanted);
  const isSound = check.data !== undefined && of("error").length === 0;
  const backtest = useBacktest(card.id, text, isSound);
  function show(finding: Finding) {
    close();
    onShow(finding);
  }
  const isFirst = card.version === 0;
  return (
    <Dialog
      title={isFirst ? `Publish and ${toWatch ? "watch" : "switch on"}` : `Publish version ${card.version + 1}`}
      description={EFFECTS[toWatch ? "watching" : isFirst ? "on" : card.state]}
      action="Publish"
      disabled={!isSound || changes.isLoading || backtest.isGoing}
      aside={
        isFirst && (
          <Checkbox checked={toWatch} onChange={setToWatch}>
            Only watch at first, and send nothing
          </Checkbox>
        )
      }
      mutation={publish}
    >
      <Loaded query={check}>
        {({ trigger }) => (
          <>
            <FindingList heading="Put this right first" file={file} findings={of("error")} onShow={show} />
            {isSound && <BacktestSection backtest={backtest} isFirst={isFirst} />}
            <section className="stack tight">
              <h3>{published ? "What changes" : "What starts it"}</h3>
              {published ? <Differences before={published} after={text} /> : <p className="soft">{trigger}</p>}
            </section>
            <FindingList heading="Worth a look" file={file} findings={of("advice")} onShow={show} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
