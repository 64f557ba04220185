// A schedule, by plain choices or as a cron pattern. Its next times come from the engine.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Checkbox, SelectField } from "../../../components";
import { type Path, textOf } from "../file/json";
import { INTERVALS, type Plan, RHYTHMS, toCron, toPlan } from "../file/schedule";
import { choicesQuery } from "../queries";
import { ChoiceField, type FieldProps, TextField } from "./fields";
import { useForm, useValue } from "./form";

const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

function numbers(from: number, to: number, digits = 2): Record<string, string> {
  const all = Array.from({ length: to - from + 1 }, (_, index) => `${from + index}`);
  return Object.fromEntries(all.map((number) => [number, number.padStart(digits, "0")]));
}

export function ScheduleFields({ zone, ...pattern }: FieldProps & { zone: Path }) {
  const { nextTimes = [] } = useForm();
  const [cron, setCron] = useValue(pattern.path);
  const [wantsPattern, setWantsPattern] = useState(false);
  const zones = useQuery(choicesQuery).data?.time_zones ?? [];
  const plan = toPlan(textOf(cron));
  const rhythm = wantsPattern ? "custom" : plan.rhythm;
  const change = (change: Partial<Plan>) => setCron(toCron({ ...plan, ...change }));
  function chooseRhythm(rhythm: Plan["rhythm"]) {
    setWantsPattern(rhythm === "custom");
    if (rhythm !== "custom") change({ rhythm });
  }
  function toggleDay(day: string, on: boolean) {
    const weekdays = on ? [...plan.weekdays, day] : plan.weekdays.filter((other) => other !== day);
    if (weekdays.length > 0) change({ weekdays });
  }
  const choice = (label: string, part: "interval" | "day" | "hour" | "minute", options: Record<string, string>) => (
    <SelectField label={label} value={plan[part]} options={options} onChange={(value) => change({ [part]: value })} />
  );
  return (
    <>
      <SelectField label="How often" value={rhythm} options={RHYTHMS} onChange={chooseRhythm} />
      {rhythm === "minutes" &&
        choice("Every", "interval", Object.fromEntries(INTERVALS.map((it) => [it, `${it} minutes`])))}
      {rhythm === "weekly" && (
        <div className="inline wrap weekdays" role="group" aria-label="Days">
          {["1", "2", "3", "4", "5", "6", "0"].map((day) => (
            <Checkbox key={day} checked={plan.weekdays.includes(day)} onChange={(on) => toggleDay(day, on)}>
              {WEEKDAYS[Number(day)]}
            </Checkbox>
          ))}
        </div>
      )}
      {rhythm === "monthly" && choice("Day of the month", "day", { ...numbers(1, 28, 1), L: "The last day" })}
      {rhythm !== "minutes" && rhythm !== "custom" && (
        <div className="pair">
          {rhythm !== "hourly" && choice("Hour", "hour", numbers(0, 23))}
          {choice("Minute", "minute", numbers(0, 59))}
        </div>
      )}
      {rhythm === "custom" && (
        <div onFocus={() => setWantsPattern(true)}>
          <TextField {...pattern} />
        </div>
      )}
      <ChoiceField
        path={zone}
        label="Time zone"
        options={Object.fromEntries(zones.map((zone) => [zone, zone.replaceAll("_", " ")]))}
      />
      {nextTimes.length > 0 && (
        <div className="field">
          <span className="field-label">Next times</span>
          <ol className="soft figures">
            {nextTimes.map((time) => (
              <li key={time}>{time}</li>
            ))}
          </ol>
          <span className="small faint">
            If times are missed while Reprise is closed or asleep, it runs once for them.
          </span>
        </div>
      )}
    </>
  );
}
