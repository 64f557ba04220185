// "Resume": what is carried over, and a choice of the failed work to do.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import {
  type Ask,
  commands,
  type FailedWork,
  type RunOverview,
  type StepCount,
  type VersionChoice,
} from "../../bindings";
import {
  CaptionedList,
  Checkbox,
  Dialog,
  Loaded,
  Notice,
  SelectField,
  type State,
  StateIcon,
  Tag,
  TextField,
} from "../../components";
import { asking, useStart } from "../../engine";
import { count, itemName } from "../../lib/format";
import { VersionPicker } from "./VersionPicker";
import { byStep, choice, placeKey } from "./resumeChoice";

export function ResumeDialog({ overview }: { overview: RunOverview }) {
  const { run } = overview;
  const [version, setVersion] = useState<VersionChoice>("latest");
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const query = useQuery({ ...asking("resumePlan", run.id, { version }), gcTime: 0 });
  const plan = query.data;
  const chosen = choice(plan?.failed ?? [], leftOut);
  const [typed, setTyped] = useState<Record<string, string>>({});
  const values = (plan?.asks ?? [])
    .map(({ place, name }) => ({ place, name, value: typed[askKey({ place, name })] ?? "" }))
    .filter(({ value }) => value.trim());
  const start = useStart("/runs/$id", (key) => {
    const resume = { version, ...chosen };
    return values.length > 0
      ? commands.resumeWith(run.id, { values, resume }, key)
      : commands.resume(run.id, resume, key);
  });
  const wouldRepeat = !!plan?.repeats?.length;

  function choose(work: FailedWork[], on: boolean) {
    const keys = new Set(work.map(placeKey));
    setLeftOut(new Set(on ? [...leftOut].filter((key) => !keys.has(key)) : [...leftOut, ...keys]));
  }
  const isOn = (work: FailedWork) => !leftOut.has(placeKey(work));

  return (
    <Dialog
      title={`Resume ${run.subject}`}
      description={`A new run does what failed and what that held up.${wouldRepeat ? "" : " Finished steps are not done again."}`}
      action={wouldRepeat ? "Resume anyway" : "Resume"}
      danger={wouldRepeat}
      disabled={!plan || plan.refusal !== null || (plan.failed.length > 0 && !plan.failed.some(isOn))}
      mutation={start}
    >
      <VersionPicker
        latest={overview.latest_version}
        original={plan?.original_version ?? run.version}
        value={version}
        onChange={setVersion}
      />
      <Loaded query={query}>
        {({ refusal, failed, failed_total, blocked, carried_over, repeats = [], asks = [] }) => (
          <>
            {refusal && <Notice tone="doubt">{refusal}</Notice>}
            {!refusal && wouldRepeat && (
              <Notice tone="doubt">
                <p>
                  <strong>This is not safe to resume.</strong>
                </p>
                {repeats.map((sentence) => (
                  <p key={sentence}>{sentence}</p>
                ))}
              </Notice>
            )}
            {asks.map((ask) => (
              <AskField
                key={askKey(ask)}
                ask={ask}
                value={typed[askKey(ask)] ?? ""}
                onChange={(value) => setTyped({ ...typed, [askKey(ask)]: value })}
              />
            ))}
            {failed.length > 0 && (
              <section className="stack tight">
                <h3 className="caption">Will run</h3>
                <div className="card divided resume-work">
                  {byStep(failed).flatMap(([step, work]) => [
                    work.length > 1 && (
                      <Checkbox
                        key={step}
                        className="line"
                        checked={work.every(isOn)}
                        onChange={(on) => choose(work, on)}
                      >
                        <strong className="grow">{work[0]?.title}</strong>
                        <span className="faint">{count(work.length, "item")}</span>
                      </Checkbox>
                    ),
                    ...work.map((one) => (
                      <Checkbox
                        key={placeKey(one)}
                        className={work.length > 1 ? "line resume-item" : "line"}
                        checked={isOn(one)}
                        onChange={(on) => choose([one], on)}
                      >
                        <span className="grow two-lines">
                          <strong>
                            {[work.length === 1 && one.title, itemName(one.place.item)].filter(Boolean).join(" · ")}
                          </strong>
                          <span className="clip small faint" title={one.error}>
                            {one.error}
                          </span>
                        </span>
                        {one.needs_review && <Tag tone="doubt">Held for review</Tag>}
                      </Checkbox>
                    )),
                  ])}
                </div>
                {failed_total > failed.length && (
                  <p className="small faint">
                    These are the first {failed.length} of {count(failed_total, "failure")}. The others run too if their
                    step is chosen whole, or if you leave everything chosen.
                  </p>
                )}
              </section>
            )}
            <StepCounts title={failed.length ? "Then" : "Will run"} state="pending" steps={blocked} />
            <StepCounts title="Carried over, not done again" state="carried_over" steps={carried_over} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function askKey({ place, name }: Pick<Ask, "place" | "name">): string {
  return JSON.stringify([place.step, place.item, name]);
}

function AskField({ ask, value, onChange }: { ask: Ask; value: string; onChange: (value: string) => void }) {
  const options = { "": "Choose a shop", ...Object.fromEntries(ask.choices.map((choice) => [choice, choice])) };
  return ask.choices.length ? (
    <SelectField label={ask.question} value={value} options={options} onChange={onChange} />
  ) : (
    <TextField
      label={ask.question}
      hint="Its answer was lost, and a later step needs this. Look it up on the other side."
      value={value}
      onChange={onChange}
    />
  );
}

function StepCounts({ title, state, steps }: { title: string; state: State; steps: StepCount[] }) {
  return (
    <CaptionedList caption={title}>
      {steps.map((step) => (
        <li key={step.step} className="line">
          <StateIcon state={state} />
          <span className="grow">{step.title}</span>
          {step.count > 1 && <span className="faint">{count(step.count, "item")}</span>}
        </li>
      ))}
    </CaptionedList>
  );
}
