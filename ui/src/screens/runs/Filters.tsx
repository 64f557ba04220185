// The row of filters above the runs.

import { useQuery } from "@tanstack/react-query";
import { Check, X } from "lucide-react";

import { type Options, ORIGINS, stateOptions } from "../../components";
import { FilterMenu, TimeFilter } from "../../components/list";
import { useAsking, useAskingOnce, useShops, workflowsQuery } from "../../engine";
import { shopName } from "../../lib/format";
import { CLASSES, type RunsSearch, STATUSES } from "./filter";

const WATCHED = { true: "Only those", false: "Leave them out" };

interface FiltersProps {
  search: RunsSearch;
  onChange: (change: RunsSearch) => void;
}

export function Filters({ search, onChange }: FiltersProps) {
  const workflows = Object.fromEntries(useQuery(workflowsQuery).data?.map(({ id, name }) => [id, name]) ?? []);
  const shops = useShops();
  const isAnyWatching = useAskingOnce("workflowCards").data?.items.some(({ state }) => state === "watching");
  function menu(label: string, name: "status" | "workflow" | "class" | "origin", options: Options<string>) {
    const value = search[name];
    const choose = (to: string | undefined) =>
      onChange(name === "workflow" ? { workflow: to, version: undefined } : { [name]: to });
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
      {search.workflow && <VersionFilter workflow={search.workflow} search={search} onChange={onChange} />}
      {menu("Failure", "class", stateOptions(CLASSES))}
      {menu("Origin", "origin", ORIGINS)}
      <OutageFilter search={search} onChange={onChange} />
      <TimeFilter period={search} onChange={onChange} />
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
      {(search.only_watched !== undefined || isAnyWatching) && (
        <FilterMenu
          label="Watched"
          chosen={search.only_watched === undefined ? undefined : WATCHED[`${search.only_watched}`]}
          options={WATCHED}
          onChange={(to) => onChange({ only_watched: to && to === "true" })}
        />
      )}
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

function VersionFilter({ workflow, search: { version }, onChange }: FiltersProps & { workflow: string }) {
  const versions = useAsking("workflowVersions", workflow).data?.items ?? [];
  return (
    <FilterMenu
      label="Version"
      chosen={version === undefined ? undefined : `v${version}`}
      // Keys that are bare numbers would be sorted, and the newest belongs first.
      options={Object.fromEntries(versions.map(({ version }) => [`v${version}`, `v${version}`]))}
      onChange={(to) => onChange({ version: to ? Number(to.slice(1)) : undefined })}
    />
  );
}

function OutageFilter({ search: { outage }, onChange }: FiltersProps) {
  const outages = useAsking("attention").data?.outages ?? [];
  if (outages.length === 0 && !outage) return null;
  const options = Object.fromEntries(outages.map(({ id, label }) => [id, label]));
  return (
    <FilterMenu
      label="Outage"
      chosen={outage && (options[outage] ?? "One that is over")}
      options={options}
      onChange={(outage) => onChange({ outage })}
    />
  );
}
