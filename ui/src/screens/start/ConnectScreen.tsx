// Takes a merchant through making a Shopify app, and connects their store with it.

import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { type Connection, SUGGESTED_SCOPES } from "../../bindings";
import { Button, DialogButton, Loaded, Notice, Screen, Sheet, ToCopy } from "../../components";
import { connectionsQuery, useMay, useSession } from "../../engine";
import { ConnectionDialog } from "../connections/ConnectionDialog";
import { StoreCheck } from "./StoreCheck";
import "./start.css";

export function ConnectScreen() {
  const connections = useQuery(connectionsQuery);
  const { practice } = useSession();
  const isAdmin = useMay("admin");
  return (
    <Screen title="Connect a store" parent={<Link to="/connections">Connections</Link>}>
      <Sheet>
        <p className="soft">
          Reprise reaches your store through an app that only you have. You make it once, in your browser, by filling in
          a form. Log in to Shopify as the store's owner, or as staff who may develop apps.
        </p>
        <ol className="guide numbered card divided">
          <Step title="Make an app">
            <p className="soft">
              Open Shopify's Dev Dashboard at this address. Under <b>Apps</b>, press <b>Create app</b>, choose to start
              from the Dev Dashboard, and name it Reprise.
            </p>
            <ToCopy label="Copy the address" text="https://dev.shopify.com/dashboard" />
          </Step>
          <Step title="Say what it may do">
            <p className="soft">
              On the page for its first version, paste this into <b>Scopes</b>, leave the rest as it is, and press{" "}
              <b>Release</b>. It covers the common ready-made actions. You may leave out what you will not use.
            </p>
            <ToCopy label="Copy the scopes" text={SUGGESTED_SCOPES.join(", ")} />
          </Step>
          <Step title="Let it see orders and customers">
            <p className="soft">
              Shopify hides them from a new app. In the app's <b>Settings</b>, open <b>Access requests</b> and switch on{" "}
              <b>Protected customer data</b>. Then switch on its fields <b>Name</b>, <b>Email</b>, <b>Phone</b> and{" "}
              <b>Address</b>, as far as your workflows use them.
            </p>
          </Step>
          <Step title="Install it in your store">
            <p className="soft">
              On the app's own page, press <b>Install app</b>, choose your store, and confirm. If an example page opens,
              close it.
            </p>
          </Step>
          <Step title="Give Reprise its details">
            <p className="soft">
              The app's <b>Settings</b> show its <b>Client ID</b> and <b>Secret</b>. Your store's address ends in
              myshopify.com, and is under <b>Settings</b>, <b>Domains</b> in its admin.
            </p>
            {practice ? (
              <Notice>Leave the practice shop first. Nothing that is connected here is kept.</Notice>
            ) : isAdmin ? (
              <Loaded query={connections}>{(saved) => <Details connections={saved} />}</Loaded>
            ) : (
              <Notice>Only an admin of this engine can connect a store.</Notice>
            )}
          </Step>
        </ol>
      </Sheet>
    </Screen>
  );
}

function Step({ title, children }: { title: string; children: ReactNode }) {
  return (
    <li>
      <div className="stack tight">
        <h2>{title}</h2>
        {children}
      </div>
    </li>
  );
}

function Details({ connections }: { connections: Connection[] }) {
  const [chosen, setChosen] = useState<string>();
  const stores = connections.filter((connection) => connection.kind === "shopify");
  const store = stores.find(({ name }) => name === chosen);
  if (store) return <StoreCheck store={store} />;
  const taken = connections.map(({ name }) => name);
  const dialog = (saved?: Connection) => <ConnectionDialog isGuided saved={saved} taken={taken} onSaved={setChosen} />;
  return (
    <>
      {stores.map((saved) => (
        <Notice
          key={saved.name}
          actions={
            <>
              <Button onClick={() => setChosen(saved.name)}>Test it</Button>
              <DialogButton dialog={dialog(saved)}>Change its details</DialogButton>
            </>
          }
        >
          {saved.shop} is connected.
        </Notice>
      ))}
      <div>
        <DialogButton look={stores.length === 0 ? "primary" : undefined} dialog={dialog()}>
          {stores.length === 0 ? "Enter the details" : "Connect another store"}
        </DialogButton>
      </div>
    </>
  );
}
