// The trigger and the steps. Whoever shows them listens for presses on `data-step`, `data-trigger` and `data-slot`,
// so that a card takes only plain values, and is drawn again only when one of them changes.

import { Box, CircleAlert, Lightbulb, Plus, Wrench, Zap } from "lucide-react";
import { createContext, memo, use, useMemo } from "react";
import type { Finding, Severity, StepHealth, StepMark, StepNote, StepStatus } from "../../../bindings";
import { StateIcon, STATES, Tile, ToneIcon } from "../../../components";
import { count } from "../../../lib/format";
import { readerOf } from "../../../lib/reads";
import type { Path } from "../file/json";
import { FALLBACK, type Step, stepsAt, titleOf, UNFINISHED, type WorkflowFile } from "../file/tree";
import { type Kind, kindOf, useKinds } from "../queries";
import { Worded } from "../values/Worded";

/** How many letters of a value's name fit across a card. */
const NAME_ROOM = 29;

interface FlowProps {
  file: WorkflowFile;
  trigger: string;
  notes: StepNote[] | undefined;
  findings?: Finding[];
  health?: StepHealth[];
  /** The way that a run or a preview took. */
  path?: StepMark[];
  /** A step's id, or null for the trigger. */
  chosen?: string | null;
  editable?: boolean;
}

/** A read from the store has no card. It marks the step that it was for, if it failed or that has no mark yet. */
function withReads(path: StepMark[]): StepMark[] {
  const reads = path.flatMap((mark) => {
    const step = readerOf(mark.step);
    const summary = mark.status === "failed" ? "The store could not be read" : mark.summary;
    return step && mark.status !== "succeeded" ? [{ ...mark, step, summary }] : [];
  });
  return [...reads, ...path, ...reads.filter(({ status }) => status === "failed")];
}

function useLookups({ notes, findings, health, path, chosen, editable }: FlowProps) {
  const kinds = useKinds();
  return useMemo(() => {
    const byStep = <T extends { step: string | null }>(list: T[] = []) => new Map(list.map((it) => [it.step, it]));
    const errorsLast = findings?.toReversed().sort((a, b) => a.severity.localeCompare(b.severity));
    const [marks, worst] = [path && byStep(withReads(path)), byStep(errorsLast)];
    return { notes: byStep(notes), worst, health: byStep(health), marks, chosen, editable, kinds };
  }, [notes, findings, health, path, chosen, editable, kinds]);
}

const Lookups = createContext(null as unknown as ReturnType<typeof useLookups>);

export function Flow(props: FlowProps) {
  const lookups = useLookups(props);
  const steps = stepsAt(props.file, ["steps"]);
  return (
    <Lookups value={lookups}>
      <button type="button" className="step card" data-row data-trigger aria-pressed={props.chosen === null}>
        <Tile className="tile trigger" icon={Zap} />
        <span className="grow two-lines">
          <span className="caption">{props.editable ? "Trigger and settings" : "Trigger"}</span>
          <strong>{props.trigger}</strong>
        </span>
        <Flag severity={lookups.worst.get(null)?.severity} />
      </button>
      <Steps steps={steps} list={["steps"]} isMain />
    </Lookups>
  );
}

function Steps({ steps, list, isMain }: { steps: Step[]; list: Path; isMain?: boolean }) {
  const { editable } = use(Lookups);
  const slot = (index: number) => (editable ? [...list, index].join("/") : undefined);
  const where = { then: "under Yes", else: "under No", steps: "in the loop", fallback: "in the fallback" }[
    `${list.at(-1)}`
  ];
  return (
    <ol className="flow">
      {steps.map((step, index) => (
        <li key={step.id}>
          <Joint slot={slot(index)} label={`Add a step before ${titleOf(step)}`} />
          <Node step={step} path={[...list, index]} />
        </li>
      ))}
      {(editable || !isMain) && (
        <li>
          <Joint
            slot={slot(steps.length)}
            label={isMain ? "Add a step" : `Add a step ${where}`}
            isWide={isMain || steps.length === 0}
            isEnd={isMain}
          />
        </li>
      )}
    </ol>
  );
}

interface JointProps {
  slot: string | undefined;
  label: string;
  isWide?: boolean;
  isEnd?: boolean;
}

const Joint = memo(function Joint({ slot, label, isWide, isEnd }: JointProps) {
  return (
    <div className="joint" data-end={isEnd}>
      {slot && (
        <button
          type="button"
          className={isWide ? "add wide" : "add"}
          data-slot={slot}
          data-row={isWide || undefined}
          tabIndex={isWide ? 0 : -1}
          aria-label={label}
          title={label}
        >
          <Plus />
          {isWide && "Add a step"}
        </button>
      )}
    </div>
  );
});

function Node({ step, path }: { step: Step; path: Path }) {
  const { notes, worst, health, marks, chosen, kinds } = use(Lookups);
  const [mark, past] = [marks?.get(step.id), marks ? undefined : health.get(step.id)];
  const inside = (branch: Path) => <Steps steps={stepsAt(step, branch)} list={[...path, ...branch]} />;
  if (step.kind === UNFINISHED)
    return <UnfinishedCard id={step.id} title={titleOf(step)} isChosen={chosen === step.id} />;
  const card = (
    <Card
      id={step.id}
      kind={kindOf(kinds, step)}
      title={titleOf(step)}
      sentence={notes.get(step.id)?.sentence}
      isOnce={Boolean(step.once)}
      isChosen={chosen === step.id}
      severity={marks ? undefined : worst.get(step.id)?.severity}
      ran={past?.ran}
      failed={past?.failed}
      reached={marks && mark !== undefined}
      status={mark?.status}
      summary={mark?.summary}
    />
  );
  if (step.kind === "condition") {
    return (
      <>
        {card}
        <div className="forks">
          {Object.entries({ then: "Yes", else: "No" }).map(([branch, label]) => (
            <section key={branch} className="fork" aria-label={label}>
              <span className="fork-label">{label}</span>
              {inside([branch])}
            </section>
          ))}
        </div>
      </>
    );
  }
  const isLoop = step.kind === "repeat_for_each";
  if (!isLoop && stepsAt(step, FALLBACK).length === 0) return card;
  return (
    <>
      {card}
      <section className="tray" data-tone={isLoop ? "busy" : "doubt"}>
        <span className="tray-label">{isLoop ? "For each item" : "Only if it fails for good"}</span>
        {inside(isLoop ? ["steps"] : FALLBACK)}
      </section>
    </>
  );
}

interface CardProps {
  id: string;
  kind: Kind | undefined;
  title: string;
  sentence: string | undefined;
  isOnce: boolean;
  isChosen: boolean;
  severity: Severity | undefined;
  ran: number | undefined;
  failed: number | undefined;
  reached: boolean | undefined;
  status: StepStatus | undefined;
  summary: string | undefined;
}

const Card = memo(function Card(props: CardProps) {
  const { id, kind, title, sentence, isOnce, isChosen, severity, ran, failed = 0, reached, status, summary } = props;
  const tone = status && (status === "skipped" ? "busy" : STATES[status].tone);
  return (
    <button
      type="button"
      className="step card"
      data-row
      data-step={id}
      data-reached={reached}
      data-tone={tone}
      aria-pressed={isChosen}
    >
      <Tile icon={kind?.Icon ?? Box} title={kind?.label} />
      <span className="grow two-lines">
        {kind?.action && <span className="caption">{kind.label}</span>}
        <strong className="clip">{title}</strong>
        {reached === undefined && sentence && sentence !== title ? (
          <span className="sentence clamp small faint">
            <Worded step={id} text={sentence} room={NAME_ROOM} />
          </span>
        ) : (
          <span className="clip small faint" title={summary}>
            {summary ?? (reached === false ? "Not reached" : (kind?.action ?? kind)?.label)}
          </span>
        )}
        {ran && (
          <span className="clip small toned" data-tone={failed ? "bad" : "plain"}>
            {failed ? `Failed in ${failed} of ${count(ran, "run")}` : `No failures in ${count(ran, "run")}`}
          </span>
        )}
      </span>
      {isOnce && <span className="step-once">Only once</span>}
      {status && status !== "skipped" ? <StateIcon state={status} /> : <Flag severity={severity} />}
    </button>
  );
});

const UnfinishedCard = memo(function UnfinishedCard(props: Pick<CardProps, "id" | "title" | "isChosen">) {
  return (
    <button
      type="button"
      className="step card unfinished"
      data-row
      data-step={props.id}
      data-tone="bad"
      aria-pressed={props.isChosen}
    >
      <Tile icon={Wrench} />
      <span className="grow two-lines">
        <strong className="clip">{props.title}</strong>
        <span className="small toned">Not imported. It needs you.</span>
      </span>
      <Flag severity="error" />
    </button>
  );
});

export function Flag({ severity }: { severity: Severity | undefined }) {
  if (!severity) return null;
  return severity === "error" ? (
    <ToneIcon tone="bad" label="Has a problem" icon={CircleAlert} />
  ) : (
    <ToneIcon tone="doubt" label="Has advice" icon={Lightbulb} />
  );
}
