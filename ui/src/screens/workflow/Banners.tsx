// What the editor says above the canvas: a conflict, a save that failed, a new version, and the way back to a run.

import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, X } from "lucide-react";
import { commands } from "../../bindings";
import { Button, Dialog, DialogButton, Notice, RunLink, useClose } from "../../components";
import { asProblem, useAsking } from "../../engine";
import { momentInSentence } from "../../lib/format";
import { RerunButtons } from "../rerun/RerunButtons";
import { MissedEvents } from "../workflows/CatchUp";
import { Differences } from "./Differences";
import type { Workbench } from "./workbench";

export interface News {
  headline: string;
  remarks: string[];
  /** The file that it is about. It is no longer news once that has been edited. */
  text: string;
}

interface BannersProps {
  bench: Workbench;
  news: News | undefined;
  /** The failed run from which the person came. */
  fromRun: string | undefined;
  onDismiss: () => void;
}

export function Banners({ bench, news, fromRun, onDismiss }: BannersProps) {
  const { error, refusal, checkError, text, changed } = bench;
  const isFresh = news?.text === text;
  const dismiss = <Button look="quiet" icon={X} aria-label="Dismiss" onClick={onDismiss} />;
  return (
    <div className="banners stack tight">
      {Boolean(error) && (
        <Notice tone="bad" actions={<Button onClick={() => void bench.session.save()}>Try again</Button>}>
          Your last change is not saved. {asProblem(error).detail}
        </Notice>
      )}
      {Boolean(refusal) && <Notice tone="bad">That change could not be made. {asProblem(refusal).detail}</Notice>}
      {checkError && !error && (
        <Notice tone="bad">The draft could not be checked. {asProblem(checkError).detail}</Notice>
      )}
      <Conflict bench={bench} />
      <MissedEvents card={bench.editing.card} />
      {isFresh ? (
        <Notice tone="good" actions={fromRun && !changed ? <WayBack id={fromRun} offersResume /> : dismiss}>
          <strong>{news.headline}</strong>
          {news.remarks.map((remark) => (
            <p key={remark}>{remark}</p>
          ))}
        </Notice>
      ) : (
        fromRun && <Notice actions={<WayBack id={fromRun} />}>Publish your change, and then resume the run.</Notice>
      )}
    </div>
  );
}

function WayBack({ id, offersResume }: { id: string; offersResume?: boolean }) {
  const overview = useAsking("runOverview", id).data;
  if (!overview) return null;
  return (
    <>
      <RunLink id={id} className="button quiet">
        <ArrowLeft />
        <span className="clip way-back">Back to {overview.run.subject}</span>
      </RunLink>
      {offersResume && <RerunButtons overview={overview} />}
    </>
  );
}

/** The other side of a conflict, and how to settle it for either. */
interface Rival {
  headline: string;
  file: string;
  /** What becomes of it if the draft here is kept. */
  fate: string;
  settle: (keep: "mine" | "theirs") => Promise<void> | void;
}

function rivalOf({ session, editing, text, baseVersion, changed, saving }: Workbench): Rival | undefined {
  const { card, published, drafts } = editing;
  if (published !== null && changed && card.version > baseVersion) {
    return {
      headline: `Version ${card.version} was published while you were editing.`,
      file: published,
      fate: `If you keep yours, version ${card.version} stays under Versions.`,
      settle: (keep) => session.restart(keep === "mine" ? text : published, card.version),
    };
  }
  const other = saving ? undefined : drafts.find(({ id }) => !session.owns(id));
  if (!other) return undefined;
  return {
    headline: `There is another draft, saved ${momentInSentence(other.saved_at)}${other.author ? ` by ${other.author}` : ""}.`,
    file: other.file,
    fate: "If you keep yours, the other is deleted.",
    async settle(keep) {
      if (keep === "theirs") session.restart(other.file, other.base_version);
      await session.save();
      if (!session.state.error) await commands.discardDraft(card.id, { id: other.id, revision: other.revision });
    },
  };
}

function Conflict({ bench }: { bench: Workbench }) {
  const rival = rivalOf(bench);
  if (!rival) return null;
  const dialog = <ConflictDialog rival={rival} mine={bench.text} />;
  return (
    <Notice tone="doubt" actions={<DialogButton dialog={dialog}>Compare and choose</DialogButton>}>
      {rival.headline} Both are kept until you choose.
    </Notice>
  );
}

function ConflictDialog({ rival, mine }: { rival: Rival; mine: string }) {
  const close = useClose();
  const settle = useMutation({ mutationFn: async (keep: "mine" | "theirs") => rival.settle(keep), onSuccess: close });
  return (
    <Dialog
      title="Which one goes on?"
      description={`${rival.headline} ${rival.fate}`}
      action="Keep mine"
      progress={settle}
      aside={<Button onClick={() => settle.mutate("theirs")}>Take the other</Button>}
      onSubmit={() => settle.mutate("mine")}
    >
      <h3>What keeping yours would change</h3>
      <Differences before={rival.file} after={mine} />
    </Dialog>
  );
}
