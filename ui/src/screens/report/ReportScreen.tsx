// What became of the events of a period, in all and for each workflow.

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { ChartColumn, FileDown } from "lucide-react";
import { commands, type Outcomes, type Report, type ReportFilter } from "../../bindings";
import { Button, Empty, Figures, Loaded, Meter, Refusal, Screen, Sheet, TextLink } from "../../components";
import { FilterMenu, Table, TimeFilter } from "../../components/list";
import { askingOnce, workflowsQuery } from "../../engine";
import { duration } from "../../lib/format";
import "./report.css";

/** Counting a long history is dear, so it is not done again for every run. */
const FRESH_FOR_MS = 5000;

export function ReportScreen() {
  const search = useSearch({ from: "/reports" });
  const navigate = useNavigate({ from: "/reports" });
  const change = (to: typeof search) => void navigate({ search: { ...search, ...to } });
  const { workflow = null, since = null, until = null } = search;
  const filter: ReportFilter = { workflow, since, until };
  const query = useQuery({
    ...askingOnce("report", filter),
    placeholderData: keepPreviousData,
    refetchInterval: FRESH_FOR_MS,
  });
  const save = useMutation({ mutationFn: () => commands.exportReport(filter) });
  const workflows = Object.fromEntries(useQuery(workflowsQuery).data?.map(({ id, name }) => [id, name]) ?? []);
  return (
    <Screen
      title="Reports"
      actions={
        <Button icon={FileDown} hotkey="e" disabled={!query.data?.total.events} mutation={save}>
          Export
        </Button>
      }
    >
      <div className="toolbar">
        <FilterMenu
          label="Workflow"
          chosen={search.workflow && (workflows[search.workflow] ?? search.workflow)}
          options={workflows}
          onChange={(workflow) => change({ workflow })}
        />
        <TimeFilter period={search} onChange={change} />
      </div>
      <Refusal error={save.error} />
      <Loaded query={query}>
        {(report) =>
          report.total.events === 0 ? (
            <Empty icon={ChartColumn} title="No event to report on">
              <p>
                {workflow || since || until
                  ? "Choose another workflow or a longer period."
                  : "Events are counted here once a workflow has run."}
              </p>
            </Empty>
          ) : (
            <Sheet>
              <Totals {...report} />
              <ByWorkflow report={report} period={{ since: search.since, until: search.until }} />
              <p className="small faint">
                An event counts once for each workflow that it started, however many runs it took. “After a retry” means
                after another try, a resume or a hold. “Set aside” takes in what was dismissed or canceled. Time to
                recover runs from the first failure or hold until the work is done.
              </p>
            </Sheet>
          )
        }
      </Loaded>
    </Screen>
  );
}

function Totals({ summary, total }: Report) {
  const { events, done_at_once, done_after_retry, set_aside, still_open } = total;
  return (
    <>
      <div>
        <h2 className="headline">{summary}</h2>
        {total.median_seconds_to_recover !== null && (
          <p className="byline">
            Time to recover: usually {seconds(total.median_seconds_to_recover)}, and at most{" "}
            {seconds(total.longest_seconds_to_recover)}
          </p>
        )}
      </div>
      <Meter
        label="Events that are settled"
        total={events}
        parts={[
          ["good", done_at_once],
          ["busy", done_after_retry],
          ["doubt", set_aside],
        ]}
      />
      <Figures
        parts={[
          ["succeeded", done_at_once, "done at once"],
          ["retrying", done_after_retry, "done after a retry"],
          ["set_aside", set_aside, "set aside"],
          ["pending", still_open, "still open"],
        ]}
      />
    </>
  );
}

const COUNTS: [keyof Outcomes, string][] = [
  ["events", "Events"],
  ["done_at_once", "At once"],
  ["done_after_retry", "After a retry"],
  ["set_aside", "Set aside"],
  ["still_open", "Still open"],
];

function ByWorkflow({ report, period }: { report: Report; period: { since?: string; until?: string } }) {
  return (
    <div className="card report">
      <Table columns={["Workflow", ...COUNTS.map(([, label]) => label), "Time to recover"]}>
        {report.workflows.map(({ id, name, outcomes }) => (
          <tr key={id}>
            <td>
              <TextLink to="/runs" search={{ workflow: id, ...period }} data-row>
                {name}
              </TextLink>
            </td>
            {COUNTS.map(([key]) => (
              <td key={key} className={outcomes[key] ? "figures" : "figures faint"}>
                {outcomes[key]?.toLocaleString()}
              </td>
            ))}
            <td className="figures">
              {seconds(outcomes.median_seconds_to_recover)}
              {outcomes.longest_seconds_to_recover !== null && (
                <div className="small faint">at most {seconds(outcomes.longest_seconds_to_recover)}</div>
              )}
            </td>
          </tr>
        ))}
      </Table>
    </div>
  );
}

function seconds(number: number | null): string {
  return number === null ? "–" : duration(number * 1000);
}
