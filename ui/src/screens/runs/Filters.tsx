// The row of filters above the runs.

import { useQuery } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { useState } from "react";
import { Dialog, type Options, ORIGINS, stateOptions, TextField, useClose, useDialog } from "../../components";
import { FilterMenu } from "../../components/list";
import { useShops, workflowsQuery } from "../../engine";
import { momentInSentence, shopName } from "../../lib/format";
import { CLASSES, type RunsSearch, STATUSES } from "./filter";

interface FiltersProps {
  search: RunsSearch;
  onChange: (change: RunsSearch) => void;
}

export function Filters({ search, onChange }: FiltersProps) {
  const workflows = Object.fromEntries(useQuery(workflowsQuery).data?.map(({ id, name }) => [id, name]) ?? []);
  const shops = useShops();
  function menu(label: string, name: "status" | "workflow" | "class" | "origin", options: Options<string>) {
    const value = search[name];
    const choose = (to: string | undefined) => onChange({ [name]: to });
    return <FilterMenu label={label} chosen={value && (options[value] ?? value)} options={options} onChange={choose} />;
  }
  return (
    <>
      {(shops.length > 1 || search.shop) && (
        <FilterMenu
          label="Shop"
          chosen={search.shop && shopName(search.shop)}
          options={Object.fromEntries(shops.map((shop) => [shop, shopName(shop)]))}
          onChange={(shop) => onChange({ shop })}
        />
      )}
      {menu("Status", "status", stateOptions(STATUSES))}
      {menu("Workflow", "workflow", workflows)}
      {menu("Failure", "class", stateOptions(CLASSES))}
      {menu("Origin", "origin", ORIGINS)}
      <TimeFilter search={search} onChange={onChange} />
      <button
        type="button"
        className="chip"
        aria-pressed={!!search.needed_retries}
        data-on={!!search.needed_retries}
        onClick={() => onChange({ needed_retries: search.needed_retries ? undefined : true })}
      >
        {search.needed_retries && <Check />}
        Needed retries
      </button>
      {search.job && (
        <button type="button" className="chip" data-on onClick={() => onChange({ job: undefined })}>
          Started by one job
          <X />
        </button>
      )}
      {search.cause && (
        <button type="button" className="chip" data-on onClick={() => onChange({ cause: undefined })}>
          Need attention for one cause
          <X />
        </button>
      )}
    </>
  );
}

const PERIODS = { hour: "Last hour", day: "Last 24 hours", week: "Last 7 days", range: "From … to …" };
const HOURS = { hour: 1, day: 24, week: 7 * 24 };

function TimeFilter({ search: { since, until }, onChange }: FiltersProps) {
  const range = useDialog(() => <RangeDialog onChange={onChange} />);
  const bounds = [since && `from ${momentInSentence(since)}`, until && `to ${momentInSentence(until)}`]
    .filter(Boolean)
    .join(" ");
  function choose(period: keyof typeof PERIODS | undefined) {
    if (period === "range") return range.open();
    onChange({ since: period && new Date(Date.now() - HOURS[period] * 3_600_000).toISOString(), until: undefined });
  }
  return (
    <>
      <FilterMenu label="Time" chosen={bounds || undefined} options={PERIODS} onChange={choose} />
      {range.shown}
    </>
  );
}

function RangeDialog({ onChange }: Pick<FiltersProps, "onChange">) {
  const close = useClose();
  const [since, setSince] = useState(() => toLocalInput(new Date().setHours(0, 0)));
  const [until, setUntil] = useState(() => toLocalInput(Date.now() + 60_000));
  const instant = (local: string) => (local ? new Date(local).toISOString() : undefined);
  function apply() {
    onChange({ since: instant(since), until: instant(until) });
    close();
  }
  return (
    <Dialog
      title="Runs in a period"
      description="Times are this computer's local time."
      action="Show runs"
      onSubmit={apply}
    >
      <div className="pair">
        <TextField label="From" type="datetime-local" max={until} value={since} onChange={setSince} />
        <TextField label="To" type="datetime-local" max="9999-12-31T00:00" value={until} onChange={setUntil} />
      </div>
    </Dialog>
  );
}

function toLocalInput(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
