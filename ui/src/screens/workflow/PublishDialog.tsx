// What publishing would change, and whatever stands in its way.

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import type { Finding, PublishedDraft } from "../../bindings";
import { Dialog, Loaded, useClose } from "../../components";
import { askingOnce, useAskingOnce } from "../../engine";
import { Differences } from "./Differences";
import { asFinding } from "./file/unread";
import { FindingList } from "./FindingList";
import type { Workbench } from "./workbench";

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
  const client = useQueryClient();
  const publish = useMutation({
    mutationFn: () => session.publish(),
    onSuccess(published) {
      close();
      onPublished(published);
      return client.invalidateQueries({ queryKey: ["editing", card.id] });
    },
  });
  const findings = [...bench.unread.map(asFinding), ...(check.data?.findings ?? [])];
  const of = (wanted: string) => findings.filter(({ severity }) => severity === wanted);
  function show(finding: Finding) {
    close();
    onShow(finding);
  }
  const effect =
    card.version > 0 && card.state !== "on"
      ? `The workflow stays ${card.state === "paused" ? "paused" : "off"} until you switch it on.`
      : "It handles the events that come from now on. Runs that have begun keep their version.";
  return (
    <Dialog
      title={card.version === 0 ? "Publish and switch on" : `Publish version ${card.version + 1}`}
      description={effect}
      action="Publish"
      disabled={!check.data || changes.isLoading || of("error").length > 0}
      mutation={publish}
    >
      <Loaded query={check}>
        {({ trigger }) => (
          <>
            <FindingList heading="Put this right first" file={file} findings={of("error")} onShow={show} />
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
