// "Run again", with the forecast of what would happen a second time.

import { useQuery } from "@tanstack/react-query";
import { CopyPlus, type LucideIcon, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { commands, type PastEffect, type RunOverview, type VersionChoice } from "../../bindings";
import { CaptionedList, Dialog, Loaded, Notice, type Tone } from "../../components";
import { asking, useStart } from "../../engine";
import { VersionPicker } from "./VersionPicker";

export function RunAgainDialog({ overview }: { overview: RunOverview }) {
  const { run } = overview;
  const [version, setVersion] = useState<VersionChoice>("latest");
  const forecast = useQuery({ ...asking("forecast", run.id, { version }), gcTime: 0 });
  const start = useStart("/runs/$id", (key) => commands.runAgain(run.id, { version }, key));
  const repeats = !!forecast.data?.repeats.length;
  return (
    <Dialog
      title={`Run ${run.subject} again`}
      description="A new run does every step from the start, with the same event. This one stays in the history."
      action={repeats ? "Run again anyway" : "Run again"}
      danger={repeats}
      disabled={!forecast.data}
      mutation={start}
    >
      <VersionPicker latest={overview.latest_version} original={run.version} value={version} onChange={setVersion} />
      <Loaded query={forecast}>
        {(ahead) => (
          <>
            <Notice tone={repeats ? "doubt" : "good"} icon={repeats ? CopyPlus : ShieldCheck}>
              {ahead.summary}
            </Notice>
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
