// The row of filters above the runs.

import { useQuery } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { useState } from "react";
import { TextField } from "../../components/controls";
import { Dialog } from "../../components/Dialog";
import { FilterMenu } from "../../components/list/FilterMenu";
import { ORIGINS, stateOptions, STATES } from "../../components/status";
import { useShops, workflowsQuery } from "../../engine/queries";
import { momentInSentence, shopName } from "../../lib/format";
import { CLASSES, type RunsSearch, STATUSES } from "./filter";

interface FiltersProps {
  search: RunsSearch;
  onChange: (change: RunsSearch) => void;
}

export function Filters({ search, onChange }: FiltersProps) {
  const workflows = Object.fromEntries(useQuery(workflowsQuery).data?.map(({ id, name }) => [id, name]) ?? []);
  const shops = useShops();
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
      <FilterMenu
        label="Status"
        chosen={search.status && STATES[search.status].label}
        options={stateOptions(STATUSES)}
        onChange={(status) => onChange({ status })}
      />
      <FilterMenu
        label="Workflow"
        chosen={search.workflow && (workflows[search.workflow] ?? search.workflow)}
        options={workflows}
        onChange={(workflow) => onChange({ workflow })}
      />
      <FilterMenu
        label="Failure"
        chosen={search.class && STATES[search.class].label}
        options={stateOptions(CLASSES)}
        onChange={(failure) => onChange({ class: failure })}
      />
      <FilterMenu
        label="Origin"
        chosen={search.origin && ORIGINS[search.origin]}
        options={ORIGINS}
        onChange={(origin) => onChange({ origin })}
      />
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
  const [asking, setAsking] = useState(false);
  const bounds = [since && `from ${momentInSentence(since)}`, until && `to ${momentInSentence(until)}`]
    .filter(Boolean)
    .join(" ");
  function choose(period: keyof typeof PERIODS | undefined) {
    if (period === "range") return setAsking(true);
    onChange({ since: period && new Date(Date.now() - HOURS[period] * 3_600_000).toISOString(), until: undefined });
  }
  return (
    <>
      <FilterMenu label="Time" chosen={bounds || undefined} options={PERIODS} onChange={choose} />
      {asking && <RangeDialog onChange={onChange} onClose={() => setAsking(false)} />}
    </>
  );
}

function RangeDialog({ onChange, onClose }: Pick<FiltersProps, "onChange"> & { onClose: () => void }) {
  const [since, setSince] = useState(() => toLocalInput(new Date().setHours(0, 0)));
  const [until, setUntil] = useState(() => toLocalInput(Date.now() + 60_000));
  const instant = (local: string) => (local ? new Date(local).toISOString() : undefined);
  function apply() {
    onChange({ since: instant(since), until: instant(until) });
    onClose();
  }
  return (
    <Dialog
      title="Runs in a period"
      description="Times are this computer's local time."
      action="Show runs"
      onSubmit={apply}
      onClose={onClose}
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
