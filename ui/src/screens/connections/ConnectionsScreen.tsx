// The saved connections and secrets.

import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plug, Plus, Trash2 } from "lucide-react";
import { commands, type Connection, type ConnectionUses } from "../../bindings";
import { Dialog, DialogButton } from "../../components/Dialog";
import { Empty, Loaded, Notice } from "../../components/feedback";
import { Screen, Sheet } from "../../components/Screen";
import { Tag } from "../../components/status";
import { askedOnce } from "../../engine/live";
import { connectionsQuery } from "../../engine/queries";
import { May } from "../../engine/roles";
import { ConnectionDialog } from "./ConnectionDialog";
import { Feeds } from "./Feeds";
import { formOf, type Kind, kindsQuery, whereTo } from "./settings";
import "./connections.css";

export function ConnectionsScreen() {
  const query = useQuery(connectionsQuery);
  const kinds = useQuery(kindsQuery);
  const taken = query.data?.map(({ name }) => name) ?? [];
  return (
    <Screen
      title="Connections"
      actions={
        <May as="admin">
          <Link to="/connect" className="button">
            Connect a store
          </Link>
          <DialogButton
            look="primary"
            icon={Plus}
            hotkey="a"
            dialog={(close) => <ConnectionDialog taken={taken} onClose={close} />}
          >
            Add a connection
          </DialogButton>
        </May>
      }
    >
      <Loaded query={query}>
        {(connections) =>
          connections.length === 0 ? (
            <Empty icon={Plug} title="Nothing is connected yet">
              <p>
                Add your Shopify store first. Mail servers, file servers and the API keys that your steps need go here
                too.
              </p>
            </Empty>
          ) : (
            <Sheet>
              <Loaded query={kinds}>
                {(kinds) => (
                  <ul className="card divided rows">
                    {connections.map((saved) => (
                      <ConnectionLine key={saved.name} saved={saved} {...formOf(kinds, saved.kind)} />
                    ))}
                  </ul>
                )}
              </Loaded>
              <Feeds />
            </Sheet>
          )
        }
      </Loaded>
    </Screen>
  );
}

function ConnectionLine({ saved, Icon, ...form }: Kind & { saved: Connection }) {
  return (
    <li className="line">
      <span className="tile">
        <Icon />
      </span>
      <span className="grow two-lines">
        <strong className="clip">{saved.name}</strong>
        <span className="clip small faint">
          {form.label} · {whereTo(form, saved)}
        </span>
      </span>
      {saved.problem && <Tag tone="doubt">Enter its secrets again</Tag>}
      <May as="admin">
        <DialogButton data-row dialog={(close) => <ConnectionDialog saved={saved} taken={[]} onClose={close} />}>
          Edit or test
        </DialogButton>
        <DialogButton
          look="quiet"
          icon={Trash2}
          aria-label={`Delete ${saved.name}`}
          dialog={(close) => <DeleteDialog name={saved.name} onClose={close} />}
        />
      </May>
    </li>
  );
}

function DeleteDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const remove = useMutation({ mutationFn: () => commands.deleteConnection(name), onSuccess: onClose });
  const uses = useQuery({
    queryKey: ["connection uses", name],
    queryFn: () => commands.connectionUses(name),
    ...askedOnce,
  });
  return (
    <Dialog
      title={`Delete “${name}”?`}
      description="Its passwords and keys are erased."
      action="Delete"
      danger
      disabled={uses.isPending}
      progress={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Loaded query={uses}>{(uses) => <Uses {...uses} />}</Loaded>
    </Dialog>
  );
}

function Uses({ workflows, alerts }: ConnectionUses) {
  if (workflows.length === 0 && !alerts) return <p className="soft">No published workflow and no alert uses it.</p>;
  return (
    <>
      <Notice tone="doubt">It is in use. What needs it will stop working.</Notice>
      <ul className="card divided rows" aria-label="What uses it">
        {workflows.map(({ id, name }) => (
          <li key={id} className="line">
            <strong className="grow">{name}</strong>
            <span className="small faint">Workflow</span>
          </li>
        ))}
        {alerts && (
          <li className="line">
            <strong className="grow">Failure alerts</strong>
            <span className="small faint">Settings</span>
          </li>
        )}
      </ul>
    </>
  );
}
