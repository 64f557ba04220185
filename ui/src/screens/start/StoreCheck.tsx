// Tests a saved store, and names what Shopify withholds and the scopes that its workflows lack.

import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { RotateCw } from "lucide-react";
import { commands, type Connection, type ScopeReport, type WorkflowPart } from "../../bindings";
import { Button, DialogButton, Loading, Notice, NoticeEach, Refusal, ToCopy } from "../../components";
import { askedOnce } from "../../engine";
import { count } from "../../lib/format";
import { ConnectionDialog } from "../connections/ConnectionDialog";
import { formOf, kindsQuery, toSettings, toTyped } from "../connections/settings";

export function StoreCheck({ store }: { store: Connection }) {
  const test = useQuery({
    queryKey: ["store check", store.name, store.updated_at],
    queryFn: async ({ client }) => {
      const form = formOf(await client.ensureQueryData(kindsQuery), store.kind);
      return commands.testConnection(store.name, toSettings(form, toTyped(form, store)));
    },
    ...askedOnce,
  });
  if (test.isPending) return <Loading>Asking Shopify…</Loading>;
  const { ok, message, scopes, problems = [], warnings = [] } = test.data ?? {};
  return (
    <>
      <Refusal error={test.error} />
      <NoticeEach tone="bad" texts={problems} />
      {scopes ? <Scopes isOk={ok} {...scopes} /> : message && <Notice tone={ok ? "doubt" : "bad"}>{message}</Notice>}
      <NoticeEach tone="doubt" texts={warnings} />
      <div key={test.dataUpdatedAt} className="inline" ref={bringIntoView}>
        {ok && (
          <Link to="/workflows" className="button primary">
            Go to Workflows
          </Link>
        )}
        <Button icon={RotateCw} busy={test.isFetching} onClick={() => void test.refetch()}>
          Check again
        </Button>
        <DialogButton dialog={<ConnectionDialog isGuided saved={store} taken={[]} />}>Change the details</DialogButton>
      </div>
    </>
  );
}

/** The verdict comes at the foot of a long page. */
function bringIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

function Scopes({ isOk, granted, lacking, unchecked }: ScopeReport & { isOk?: boolean }) {
  return (
    <>
      {isOk && (
        <Notice tone="good">
          <strong>Your store is connected.</strong>
          <p className="soft">
            It grants {granted.join(", ") || "no scope at all"}. No published workflow is known to need more.
          </p>
        </Notice>
      )}
      {lacking.length > 0 && (
        <Notice tone="bad">
          <strong>Shopify lets Reprise in, but the app lacks {count(lacking.length, "scope")}.</strong>
          <ul className="scope-list">
            {lacking.map(({ scope, needed_by }) => (
              <li key={scope}>
                <code>{scope}</code> <span className="soft">for {needed_by.map(inWords).join("; ")}</span>
              </li>
            ))}
          </ul>
          <p className="soft">
            In the Dev Dashboard, release a new version of the app with this list of <b>Scopes</b>. Then open the app in
            your store's admin and approve the change.
          </p>
          <ToCopy label="Copy all the scopes" text={[...granted, ...lacking.map(({ scope }) => scope)].join(", ")} />
        </Notice>
      )}
      {unchecked.length > 0 && (
        <Notice>
          <strong>What cannot be told before a run</strong>
          <ul className="scope-list">
            {unchecked.map(({ part, why }, index) => (
              <li key={index}>
                For {inWords(part)}: <span className="soft">{why}</span>
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}

function inWords({ workflow, step }: WorkflowPart): string {
  return step === null ? `the trigger of “${workflow}”` : `“${step}” in “${workflow}”`;
}
