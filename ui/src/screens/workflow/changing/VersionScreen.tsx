// What one version of a workflow did, and the ways to stop it.

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Ban, CirclePause, FileDown, Undo2 } from "lucide-react";
import { commands, type DeedFilter, type VersionDeeds, type WorkflowCard } from "../../../bindings";
import { Button, DialogButton, Loaded, Refusal, Screen, Tag, TextLink } from "../../../components";
import { FilterMenu } from "../../../components/list";
import { ALL_RUNS, askingOnce, May, useAsking } from "../../../engine";
import { count } from "../../../lib/format";
import { CancelRunsDialog } from "../../jobs/CancelRunsDialog";
import { StateSwitch } from "../../workflows/StateSwitch";
import { DeedList, OUTCOMES } from "./DeedList";
import { GoBackDialog } from "./GoBackDialog";
import "./version.css";

const ROUTE = "/workflows/$id/versions/$version";
/** Counting a long history is dear, so it is not done again for every run. */
const FRESH_FOR_MS = 5000;

export function VersionScreen() {
  const params = useParams({ from: ROUTE });
  const { step = null, outcome = null } = useSearch({ from: ROUTE });
  const [id, version, filter] = [params.id, Number(params.version), { step, outcome }];
  const card = useAsking("editing", id).data?.card;
  const query = useQuery({
    ...askingOnce("versionDeeds", id, version),
    placeholderData: keepPreviousData,
    refetchInterval: FRESH_FOR_MS,
  });
  const pause = useMutation({ mutationFn: () => commands.setWorkflowState(id, "paused") });
  const isInUse = card?.version === version;
  const openRuns = query.data?.open_runs ?? 0;
  const cancel = (
    <CancelRunsDialog
      filter={{ ...ALL_RUNS, workflow: id, version }}
      description={`For all runs of version ${version} that have not ended.`}
    />
  );
  const actions = card && (
    <>
      <May as="support">
        {openRuns > 0 && (
          <DialogButton icon={Ban} dialog={cancel}>
            Cancel {count(openRuns, "open run")}
          </DialogButton>
        )}
      </May>
      <May as="editor">
        {isInUse && version > 1 && (
          <DialogButton icon={Undo2} dialog={<GoBackDialog card={card} />}>
            Go back to version {version - 1}
          </DialogButton>
        )}
      </May>
      {card.state === "on" ? (
        <May as="editor">
          <Button icon={CirclePause} mutation={pause}>
            Pause
          </Button>
        </May>
      ) : (
        <StateSwitch card={card} />
      )}
    </>
  );
  return (
    <Screen
      parent={
        <Link to="/workflows/$id" params={{ id }} className="clip version-parent">
          {card?.name ?? "Workflow"}
        </Link>
      }
      title={`Version ${params.version}`}
      beside={card && <Standing card={card} version={version} />}
      actions={actions}
    >
      <Refusal error={pause.error} />
      <Loaded query={query}>
        {(deeds) => (
          <>
            <Overview id={id} version={version} deeds={deeds} />
            <Toolbar id={id} version={version} deeds={deeds} filter={filter} />
            <DeedList id={id} version={version} filter={filter} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}

function Standing({ card, version }: { card: WorkflowCard; version: number }) {
  if (card.version === version) return <Tag tone="good">In use</Tag>;
  return (
    <Link to={ROUTE} params={{ id: card.id, version: `${card.version}` }} className="link small figures">
      Version {card.version} is in use
    </Link>
  );
}

interface PartProps {
  id: string;
  version: number;
  deeds: VersionDeeds;
}

function Overview({ id, version, deeds: { summary, events, failed_runs, steps } }: PartProps) {
  const runs = { workflow: id, version };
  return (
    <div className="stack version-overview">
      <div>
        <h2 className="headline">{summary}</h2>
        {events > 0 && (
          <div className="byline">
            <span>
              <TextLink to="/runs" search={runs}>
                Its runs
              </TextLink>
            </span>
            {failed_runs > 0 && (
              <span>
                <TextLink to="/runs" search={{ ...runs, status: "failed" }}>
                  {count(failed_runs, "failed run")}
                </TextLink>
              </span>
            )}
          </div>
        )}
      </div>
      {steps.length > 0 && (
        <ul className="card divided version-steps">
          {steps.map(({ step, title, depth, counts }) => (
            <li key={step} className="line" style={{ paddingLeft: 12 + depth * 20 }}>
              <span className="clip grow">{title}</span>
              {counts.length === 0 && <span className="faint">Nothing sent</span>}
              {counts.map(({ outcome, count }) => (
                <Link key={outcome} from={ROUTE} search={{ step, outcome }} className="chip figures">
                  {count.toLocaleString()} {OUTCOMES[outcome].label.toLowerCase()}
                </Link>
              ))}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Toolbar({ id, version, deeds: { steps }, filter }: PartProps & { filter: DeedFilter }) {
  const navigate = useNavigate({ from: ROUTE });
  const save = useMutation({ mutationFn: () => commands.exportDeeds(id, version, filter) });
  const title = steps.find(({ step }) => step === filter.step)?.title;
  const writes = steps.filter(({ is_condition }) => !is_condition).map(({ step, title }) => [step, title] as const);
  return (
    <>
      <div className="toolbar">
        <h3>{filter.outcome === "yes" || filter.outcome === "no" ? "Events" : "Changes"}</h3>
        <FilterMenu
          label="Step"
          chosen={title && [title, filter.outcome && OUTCOMES[filter.outcome].label].filter(Boolean).join(" · ")}
          options={Object.fromEntries(writes)}
          onChange={(step) => void navigate({ search: { step } })}
        />
        <span className="grow" />
        <Button icon={FileDown} hotkey="e" mutation={save}>
          Export
        </Button>
      </div>
      <Refusal error={save.error} />
    </>
  );
}
