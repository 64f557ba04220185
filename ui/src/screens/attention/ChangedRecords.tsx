// The orders that have changed since their event, each with its difference and what can be done about it.

import { type ReactNode, useState } from "react";
import { type Cause, type ChangedRun, commands } from "../../bindings";
import { Button, Dialog, RecordLink, Refusal, StateIcon, TextButton, useDialog } from "../../components";
import { asProblem, May, USUAL_RETRY, useAsking, useStart } from "../../engine";
import { count } from "../../lib/format";
import { type ChangedChoice, choicesFor, differencesOf, RECORD_NOUNS, Unchecked } from "../record/Changes";
import { ResumeDialog } from "../rerun/ResumeDialog";
import { useChangedRuns } from "./changes";
import { DismissDialog } from "./DismissDialog";

const SHOWN_AT_FIRST = 6;
const SHOWN_IN_A_DIALOG = 100;

export function ChangedRecords({ causes }: { causes: Cause[] }) {
  const { data, error } = useChangedRuns(causes);
  const { items = [], unchecked = 0, went_by = null } = data ?? {};
  const calledOff = items.filter(({ changed_since }) => changed_since.is_called_off);
  const changed = items.filter(({ changed_since }) => !changed_since.is_called_off);
  const usable = changed.filter(({ changed_since }) => !changed_since.cannot_use_current);

  // Each dialog keeps the runs that it was opened with, whatever becomes of the list.
  const sendAll = useDialog((runs: ChangedRun[]) => <UseCurrentDialog runs={runs} />);
  const dismiss = useDialog((runs: ChangedRun[]) => (
    <DismissDialog events={runs.length} which={{ runs: runs.map(({ run }) => run) }} />
  ));
  const resume = useDialog((chosen: Chosen) => <ResumeChanged {...chosen} />);
  const choose = (item: ChangedRun, about: ChangedChoice) =>
    about === "dismiss" ? dismiss.open([item]) : resume.open({ run: item.run, about });

  return (
    <>
      <Group title={`${counted(changed)} changed since`} items={changed} onChoose={choose}>
        {usable.length > 0 && (
          <Button look="primary" aria-haspopup="dialog" onClick={() => sendAll.open(usable)}>
            {asTheyAreNow(usable)}
          </Button>
        )}
      </Group>
      <Group title={`${counted(calledOff)} canceled, refunded or deleted since`} items={calledOff} onChoose={choose}>
        <Button aria-haspopup="dialog" onClick={() => dismiss.open(calledOff)}>
          Dismiss {counted(calledOff)}
        </Button>
      </Group>
      {(went_by || unchecked > 0) && (
        <div className="changed-note">
          <Unchecked unchecked={unchecked} wentBy={went_by} />
        </div>
      )}
      <Refusal error={error} />
      {sendAll.shown}
      {dismiss.shown}
      {resume.shown}
    </>
  );
}

/** "4 orders", or "4 events" if they are of several kinds. */
function counted(items: ChangedRun[]): string {
  const [noun = "event", other] = new Set(items.map(({ changed_since }) => RECORD_NOUNS[changed_since.record]));
  return count(items.length, other ? "event" : noun);
}

function asTheyAreNow(items: ChangedRun[]): string {
  return `Use ${counted(items)} as ${items.length === 1 ? "it is" : "they are"} now`;
}

interface GroupProps {
  title: string;
  items: ChangedRun[];
  onChoose: (item: ChangedRun, choice: ChangedChoice) => void;
  /** What can be done with all of them. */
  children: ReactNode;
}

function Group({ title, items, onChoose, children }: GroupProps) {
  const [most, setMost] = useState(SHOWN_AT_FIRST);
  if (items.length === 0) return null;
  const [first, ...others] = new Set(items.map(({ changed_since }) => changed_since.cannot_use_current));
  const sharedReason = items.length > 1 && others.length === 0 && first;
  return (
    <section className="changed">
      <div className="changed-head inline">
        <StateIcon state="set_aside" />
        <h3 className="grow">{title}</h3>
        <May as="support">{children}</May>
      </div>
      {sharedReason && <p className="small faint">None can be used as it is now. {sharedReason}</p>}
      <ul>
        {" "}
        {items.slice(0, most).map((item) => (
          <Line key={item.run} item={item}>
            {!sharedReason && item.changed_since.cannot_use_current && (
              <p className="small faint changed-reason">
                It cannot be used as it is now. {item.changed_since.cannot_use_current}
              </p>
            )}
            <Choices item={item} onChoose={onChoose} />
          </Line>
        ))}
      </ul>
      {items.length > most && (
        <TextButton onClick={() => setMost(most + 100)}>Show {Math.min(100, items.length - most)} more</TextButton>
      )}
    </section>
  );
}

function Line({ item: { subject, record, changed_since }, children }: { item: ChangedRun; children?: ReactNode }) {
  return (
    <li className="changed-line">
      <span>
        <RecordLink record={record} data-row>
          {subject}
        </RecordLink>
      </span>
      <div className="changed-words inline wrap">
        <p>{differencesOf(changed_since).join(" ")}</p>
        {children}
      </div>
    </li>
  );
}

function Choices({ item, onChoose }: { item: ChangedRun } & Pick<GroupProps, "onChoose">) {
  const { cannot_use_current } = item.changed_since;
  const words = choicesFor(item.changed_since);
  const choices: ChangedChoice[] = cannot_use_current ? ["original", "dismiss"] : ["current", "original", "dismiss"];
  return (
    <May as="support">
      <span className="changed-choices inline small">
        {choices.map((choice) => (
          <button key={choice} type="button" aria-haspopup="dialog" onClick={() => onChoose(item, choice)}>
            {words[choice]}
          </button>
        ))}
      </span>
    </May>
  );
}

function UseCurrentDialog({ runs }: { runs: ChangedRun[] }) {
  const job = { ...USUAL_RETRY, runs: runs.map(({ run }) => run), event: "current" } as const;
  const start = useStart("/jobs/$id", (key) => commands.startRetryJob(job, key));
  return (
    <Dialog
      title={`${asTheyAreNow(runs)}?`}
      description="What is left to do goes by what Shopify has now. Finished writes are not sent again."
      action={`Send ${counted(runs)}`}
      mutation={start}
    >
      <ul>
        {runs.slice(0, SHOWN_IN_A_DIALOG).map((item) => (
          <Line key={item.run} item={item} />
        ))}
      </ul>
      {runs.length > SHOWN_IN_A_DIALOG && <p className="small faint">These are the first {SHOWN_IN_A_DIALOG}.</p>}
    </Dialog>
  );
}

type Chosen = { run: string; about: ChangedChoice };

/** Resume's own dialog, which also says what would happen twice. */
function ResumeChanged({ run, about }: Chosen) {
  const { data, error } = useAsking("runOverview", run);
  if (data) return <ResumeDialog overview={data} about={about} />;
  return error && <Dialog title="The run could not be opened" description={asProblem(error).detail} />;
}
