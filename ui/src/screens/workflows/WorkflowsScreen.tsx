// Every workflow: whether it is on, what starts it, and how its runs have gone.

import { Link } from "@tanstack/react-router";
import { FileUp, Plus, Workflow } from "lucide-react";
import type { RunStatus, WorkflowCard } from "../../bindings";
import { ActionMenu, DialogButton, Empty, Loaded, RunLink, Screen, Sheet, STATES, Tag, Time } from "../../components";
import { count } from "../../lib/format";
import { May, useAsking } from "../../engine";
import { useCardActions } from "./cardActions";
import { MissedEvents } from "./CatchUp";
import { ImportDialog } from "./ImportDialog";
import { NewDialog } from "./NewDialog";
import { StateSwitch } from "./StateSwitch";
import "./workflows.css";

export function WorkflowsScreen() {
  const query = useAsking("workflowCards");
  return (
    <Screen
      title="Workflows"
      actions={
        <May as="editor">
          <DialogButton icon={FileUp} dialog={<ImportDialog />}>
            Import a workflow
          </DialogButton>
          <DialogButton look="primary" icon={Plus} hotkey="n" dialog={<NewDialog />}>
            New workflow
          </DialogButton>
        </May>
      }
    >
      <Loaded query={query}>{({ items }) => <Workflows cards={items} />}</Loaded>
    </Screen>
  );
}

function Workflows({ cards }: { cards: WorkflowCard[] }) {
  if (cards.length === 0) {
    const start = (
      <May as="editor">
        <DialogButton dialog={<NewDialog />}>Choose a template</DialogButton>
      </May>
    );
    return (
      <Empty icon={Workflow} title="No workflow yet" actions={start}>
        <p>A workflow says what to do when something happens in your store, such as tagging big orders.</p>
      </Empty>
    );
  }
  const archived = cards.filter(({ state }) => state === "archived");
  return (
    <Sheet>
      <Rows cards={cards.filter(({ state }) => state !== "archived")} />
      {archived.length > 0 && <h2 className="caption">Archived</h2>}
      <Rows cards={archived} />
    </Sheet>
  );
}

function Rows({ cards }: { cards: WorkflowCard[] }) {
  if (cards.length === 0) return null;
  return (
    <ul className="card divided rows">
      {cards.map((card) => (
        <Row key={card.id} card={card} />
      ))}
    </ul>
  );
}

function Row({ card }: { card: WorkflowCard }) {
  const { id, name, trigger, version, has_draft, next_run_at, recent, last_failure } = card;
  const { actions, dialog } = useCardActions(card);
  return (
    <li className="line workflow-row hoverable">
      <Link to="/workflows/$id" params={{ id }} className="grow two-lines" data-row>
        <span className="inline">
          <strong className="clip">{name}</strong>
          {has_draft && <Tag tone="doubt">{version === 0 ? "Draft" : "Unpublished changes"}</Tag>}
        </span>
        <span className="clip small faint">
          {trigger}
          {next_run_at && (
            <>
              {" · next: "}
              <Time at={next_run_at} />
            </>
          )}
        </span>
      </Link>
      <span className="workflow-runs small faint">
        {recent.length === 0 ? "No runs yet" : <Outcomes recent={recent} isWatching={card.state === "watching"} />}
        {last_failure ? (
          <RunLink id={last_failure.id} className="clip">
            Last failed: <Time at={last_failure.created_at} />
          </RunLink>
        ) : (
          recent.length > 0 && "No failures"
        )}
      </span>
      <span className="workflow-state">
        <StateSwitch card={card} />
      </span>
      <ActionMenu label={`More for ${name}`} actions={actions} />
      <MissedEvents card={card} />
      {dialog}{" "}
    </li>
  );
}

function Outcomes({ recent, isWatching }: { recent: RunStatus[]; isWatching: boolean }) {
  const failed = recent.filter((status) => status === "failed").length;
  return (
    <span className="outcomes" role="img" aria-label={`${failed} of the last ${count(recent.length, "run")} failed`}>
      {recent.map((status, index) => (
        <span key={index} data-tone={STATES[isWatching && status === "succeeded" ? "watched" : status].tone} />
      ))}
    </span>
  );
}
