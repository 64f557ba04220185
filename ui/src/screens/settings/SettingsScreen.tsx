// Where failure alerts go, the latest of them, what is kept, and the facts of this engine.

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { type Alert, type AlertSettings, commands, type Connection } from "../../bindings";
import {
  Button,
  Done,
  Facts,
  Form,
  Intro,
  Loaded,
  Notice,
  Refusal,
  RunLink,
  Screen,
  SelectField,
  Sheet,
  TextField,
  TextLink,
  TimeCell,
} from "../../components";
import { asking, askingOnce, connectionsQuery, firstPage, May, ROLES, useSession } from "../../engine";
import { fieldsOf } from "../../lib/fields";
import { CustomerData } from "../privacy/CustomerData";
import { History } from "../privacy/History";
import { PrivacyRequests } from "../privacy/PrivacyRequests";
import { BackgroundCard } from "./BackgroundCard";

export function SettingsScreen() {
  const settings = useQuery(askingOnce("alertSettings"));
  const { webhooks, data, remote, identity, local_problem, practice, practice_only } = useSession();
  const facts = [
    { label: "Webhooks arrive at", value: webhooks },
    ...(data !== null ? [{ label: "Data folder", value: data }] : []),
    { label: "Version", value: identity.engine_version },
    { label: "You are", value: `${identity.name} (${ROLES[identity.role].label})` },
  ];
  return (
    <Screen title="Settings">
      <Sheet>
        <section className="card padded stack">
          <Intro title="Failure alerts">
            When a run has failed for good, this computer shows a notification. An outage gives one alert and then a
            digest. Each <TextLink to="/workflows">workflow</TextLink> has its own switch.
          </Intro>
          <May as="admin">
            <Loaded query={settings}>{(saved) => <AlertForm saved={saved} />}</Loaded>
          </May>
        </section>
        <LatestAlerts />
        <History />
        <May as="admin">
          <CustomerData />
        </May>
        <PrivacyRequests needingAttention={false} />
        {!practice_only && <BackgroundCard />}
        <section className="card padded stack tight">
          <h2>{remote ?? (practice ? "The practice shop's engine" : "This computer's engine")}</h2>
          <p className="soft">
            {remote !== null
              ? "It runs on another machine, whether or not this window is open."
              : practice
                ? "Its folder is deleted when you leave the practice shop."
                : "It runs while this computer is awake, until you quit Reprise."}
          </p>
          <Facts facts={facts} />
        </section>
        {local_problem && <Notice tone="doubt">This computer's own engine is not running. {local_problem}</Notice>}
      </Sheet>
    </Screen>
  );
}

function AlertForm({ saved }: { saved: AlertSettings }) {
  const initial = {
    connection: saved.email?.connection ?? "",
    to: saved.email?.to ?? "",
    secret: saved.webhook_secret ?? "",
  };
  const [typed, setTyped] = useState(initial);
  const { connection, to, secret } = typed;
  const settings = { email: connection ? { connection, to } : null, webhook_secret: secret || null };
  const save = useMutation({ mutationFn: () => commands.saveAlertSettings(settings) });
  const test = useMutation({ mutationFn: () => commands.testAlert(settings) });
  const field = fieldsOf(typed, setTyped, [save, test]);

  const connections = useQuery(connectionsQuery).data ?? [];
  function choices(kind: Connection["kind"], off: string, current: string) {
    const names = [...connections.filter((one) => one.kind === kind).map(({ name }) => name), current];
    return { "": off, ...Object.fromEntries(names.filter(Boolean).map((name) => [name, name])) };
  }

  return (
    <Form className="stack" onSubmit={() => save.mutate()}>
      <div className="pair">
        <SelectField
          label="Also by email, through"
          hint="A mail server from Connections."
          options={choices("smtp", "No email", connection)}
          {...field("connection")}
        />
        <TextField label="To" required disabled={!connection} placeholder="you@example.com" {...field("to")} />
        <SelectField
          label="Also to Slack, or another webhook"
          hint="A secret from Connections that holds its address."
          options={choices("secret", "No webhook", secret)}
          {...field("secret")}
        />
      </div>
      <Refusal error={save.error ?? test.error} />
      {test.data?.outcomes.map(({ ok, message }) => (
        <Notice key={message} tone={ok ? "good" : "bad"}>
          {message}
        </Notice>
      ))}
      <div className="inline">
        <Button type="submit" look="primary" busy={save.isPending}>
          Save
        </Button>
        <Button busy={test.isPending} onClick={(event) => event.currentTarget.form?.reportValidity() && test.mutate()}>
          Send a test alert
        </Button>
        <Done when={save.isSuccess}>Saved.</Done>
      </div>
    </Form>
  );
}

function LatestAlerts() {
  const alerts = useQuery(asking("alerts", firstPage(5))).data?.items;
  if (!alerts?.length) return null;
  return (
    <section className="card divided rows">
      <h2 className="line">Latest alerts</h2>
      {alerts.map((alert) =>
        alert.run ? (
          <RunLink key={alert.id} id={alert.run} className="line" data-row>
            <AlertWords {...alert} />
          </RunLink>
        ) : (
          <div key={alert.id} className="line">
            <AlertWords {...alert} />
          </div>
        ),
      )}
    </section>
  );
}

/** An alert with no run has no page that would say more, so it is shown whole. */
function AlertWords({ run, title, body, undelivered, created_at }: Alert) {
  return (
    <>
      <span className="grow two-lines">
        <strong className="clip">{title}</strong>
        <span className={run ? "clip small faint" : "small faint"}>{body.split("\n\n")[0]}</span>
        {undelivered && (
          <span className="small toned" data-tone="bad">
            Not delivered: {undelivered}
          </span>
        )}
      </span>
      <TimeCell className="small faint" at={created_at} />
    </>
  );
}
