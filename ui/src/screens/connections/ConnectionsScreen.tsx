// The saved connections and secrets.

import { useQuery } from "@tanstack/react-query";
import { Plug, Plus, Trash2 } from "lucide-react";
import { commands, type Connection, type ConnectionUses } from "../../bindings";
import {
  ButtonLink,
  Confirm,
  DialogButton,
  Empty,
  Loaded,
  Notice,
  Screen,
  Sheet,
  Tag,
  TileLine,
} from "../../components";
import { connectionsQuery, May, useAsking, useAskingOnce } from "../../engine";
import { ConnectionDialog } from "./ConnectionDialog";
import { Feeds } from "./Feeds";
import { Limits } from "./Limits";
import { formOf, isSignedIn, type Kind, kindsQuery, signsIn, toTyped, whereTo } from "./settings";

export function ConnectionsScreen() {
  const query = useQuery(connectionsQuery);
  const kinds = useQuery(kindsQuery);
  const hasLimits = !!useAsking("destinations").data?.items.length;
  const taken = query.data?.map(({ name }) => name) ?? [];
  return (
    <Screen
      title="Connections"
      actions={
        <May as="admin">
          <ButtonLink to="/connect">Connect a store</ButtonLink>
          <DialogButton look="primary" icon={Plus} hotkey="a" dialog={<ConnectionDialog taken={taken} />}>
            Add a connection
          </DialogButton>
        </May>
      }
    >
      <Loaded query={query}>
        {(connections) =>
          connections.length === 0 && !hasLimits ? (
            <NothingConnected />
          ) : (
            <Sheet>
              <Loaded query={kinds}>
                {(kinds) =>
                  connections.length === 0 ? (
                    <NothingConnected />
                  ) : (
                    <ul className="card divided rows">
                      {connections.map((saved) => (
                        <ConnectionLine key={saved.name} saved={saved} {...formOf(kinds, saved.kind)} />
                      ))}
                    </ul>
                  )
                }
              </Loaded>
              <Feeds />
              <Limits />
            </Sheet>
          )
        }
      </Loaded>
    </Screen>
  );
}

function NothingConnected() {
  return (
    <Empty icon={Plug} title="Nothing is connected yet">
      <p>
        Add your Shopify store first. Slack, Google Sheets, mail servers and the other logins that your steps need go
        here too.
      </p>
    </Empty>
  );
}

function ConnectionLine({ saved, Icon, ...form }: Kind & { saved: Connection }) {
  return (
    <TileLine icon={Icon} name={saved.name} detail={[form.label, whereTo(form, saved)].filter(Boolean).join(" · ")}>
      {saved.problem && <Tag tone="doubt">Enter its secrets again</Tag>}
      {!saved.problem && signsIn(form, toTyped(form, saved)) && !isSignedIn(saved) && (
        <Tag tone="doubt">Not signed in yet</Tag>
      )}
      <May as="admin">
        <DialogButton data-row dialog={<ConnectionDialog saved={saved} taken={[]} />}>
          Edit or test
        </DialogButton>
        <DialogButton
          look="quiet"
          icon={Trash2}
          aria-label={`Delete ${saved.name}`}
          dialog={<DeleteDialog name={saved.name} />}
        />
      </May>
    </TileLine>
  );
}

function DeleteDialog({ name }: { name: string }) {
  const uses = useAskingOnce("connectionUses", name);
  return (
    <Confirm
      title={`Delete “${name}”?`}
      description="Its passwords and keys are erased."
      action="Delete"
      danger
      disabled={uses.isPending}
      onConfirm={() => commands.deleteConnection(name)}
    >
      <Loaded query={uses}>{(uses) => <Uses {...uses} />}</Loaded>
    </Confirm>
  );
}

function Uses({ workflows, alerts }: ConnectionUses) {
  const users = workflows.map(({ name }) => [name, "Workflow"]);
  if (alerts) users.push(["Failure alerts", "Settings"]);
  if (users.length === 0) return <p className="soft">No published workflow and no alert uses it.</p>;
  return (
    <>
      <Notice tone="doubt">It is in use. What needs it will stop working.</Notice>
      <ul className="card divided rows" aria-label="What uses it">
        {users.map(([name, place], index) => (
          <li key={index} className="line">
            <strong className="grow">{name}</strong>
            <span className="small faint">{place}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
