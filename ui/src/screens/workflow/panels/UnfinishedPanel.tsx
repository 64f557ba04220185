// A step that could not be imported: why not, and the settings that it had, so that a person can rebuild it.

import { Plus, Trash2, Wrench } from "lucide-react";
import { ActionMenu, Button, CopyButton, type MenuAction, Notice, Tile } from "../../../components";
import { isContainer, isObject, type Path, textOf, tryRead, write } from "../file/json";
import { after, type Placed, remove, titleOf } from "../file/tree";
import type { Workbench } from "../workbench";
import { Panel } from "./Panel";
import "./unfinished.css";

interface UnfinishedPanelProps {
  bench: Workbench;
  placed: Placed;
  actions: (MenuAction | false)[];
  onAdd: (slot: Path) => void;
  onClose: () => void;
}

export function UnfinishedPanel({ bench: { session }, placed, actions, onAdd, onClose }: UnfinishedPanelProps) {
  const { step, path } = placed;
  const settings = Object.entries(isObject(step.fields) ? step.fields : {});
  const heading = (
    <>
      <Tile icon={Wrench} />
      <h2 className="grow clip">{titleOf(step)}</h2>
      <ActionMenu label="Move, copy or delete the step" actions={actions} />
    </>
  );
  return (
    <Panel label={titleOf(step)} heading={heading} onClose={onClose}>
      <div className="panel-body stack">
        <Notice tone="bad">
          <strong>This could not be imported</strong>
          <p>{textOf(step.why)}</p>
        </Notice>
        <p className="soft">
          Rebuild what it did, then delete this step. Until then, the workflow cannot be published.
        </p>
        <div className="inline">
          <Button icon={Plus} onClick={() => onAdd(after(path))}>
            Add a step after it
          </Button>
          <Button icon={Trash2} onClick={() => session.edit(remove(session.state.file, path))}>
            Delete this step
          </Button>
        </div>
        <h3 className="caption">As it was in Shopify Flow</h3>
        {[...settings, ["Its id in Flow", step.task] as const].map(([name, value]) => (
          <section key={name} className="flow-setting">
            <div className="inline">
              <h4 className="grow clip">{name.replaceAll("_", " ")}</h4>
              <CopyButton label={`Copy ${name}`} text={() => textOf(value)} />
            </div>
            <pre className="well">{laidOut(textOf(value))}</pre>
          </section>
        ))}
      </div>
    </Panel>
  );
}

/** Flow keeps JSON on one line. */
function laidOut(text: string): string {
  const json = tryRead(text);
  return isContainer(json) ? write(json, 2) : text;
}
