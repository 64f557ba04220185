// "Run again", with the forecast of what would happen a second time.

import { useQuery } from "@tanstack/react-query";
import { CopyPlus, type LucideIcon, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { commands, type PastEffect, type RunOverview, type VersionChoice } from "../../bindings";
import { CaptionedList, Dialog, Loaded, Notice, type Tone } from "../../components";
import { askingAgainOn, useStart } from "../../engine";
import { ChangedNotice, Unchecked } from "../record/Changes";
import { stampOf } from "./stamp";
import { VersionPicker } from "./VersionPicker";

export function RunAgainDialog({ overview }: { overview: RunOverview }) {
  const { run } = overview;
  const [version, setVersion] = useState<VersionChoice>("latest");
  const forecast = useQuery(askingAgainOn(stampOf(overview), "forecast", run.id, { version }));
  const start = useStart("/runs/$id", (key) => commands.runAgain(run.id, { version }, key));
  const repeats = !!forecast.data?.repeats.length;
  const isRisky = repeats || !!forecast.data?.changed_since;
  return (
    <Dialog
      title={`Run ${run.subject} again`}
      description="A new run does every step from the start, with the same event. This one stays in the history."
      action={isRisky ? "Run again anyway" : "Run again"}
      danger={isRisky}
      disabled={!forecast.data}
      mutation={start}
    >
      <VersionPicker latest={overview.latest_version} original={run.version} value={version} onChange={setVersion} />
      <Loaded query={forecast}>
        {(ahead) => (
          <>
            {ahead.changed_since && (
              <ChangedNotice change={ahead.changed_since}>Run again sends it as it was.</ChangedNotice>
            )}
            <Notice tone={repeats ? "doubt" : "good"} icon={repeats ? CopyPlus : ShieldCheck}>
              {ahead.summary}
            </Notice>
            <Unchecked wentBy={ahead.went_by} />
            <Effects title="Would happen again" tone="doubt" icon={CopyPlus} effects={ahead.repeats} />
            <Effects title="Would not be repeated" tone="good" icon={ShieldCheck} effects={ahead.protected} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

type EffectsProps = { title: string; tone: Tone; icon: LucideIcon; effects: PastEffect[] };

function Effects({ title, tone, icon: Icon, effects }: EffectsProps) {
  return (
    <CaptionedList caption={title}>
      {effects.map((effect) => (
        <li key={effect.step} className="line">
          <span className="state-icon" data-tone={tone}>
            <Icon />
          </span>
          {effect.sentence}
        </li>
      ))}
    </CaptionedList>
  );
}
