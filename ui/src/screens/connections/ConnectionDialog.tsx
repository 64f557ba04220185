// Adds or changes a connection, and tests it without saving.

import { useMutation, useQuery } from "@tanstack/react-query";
import { Pin, PlugZap } from "lucide-react";
import { useState } from "react";
import { commands, type Connection } from "../../bindings";
import { Button, Dialog, Notice, TextField, useClose } from "../../components";
import { asProblem, connectionsQuery } from "../../engine";
import { KindField } from "./KindField";
import { LoginGuide } from "./LoginGuide";
import { SettingField } from "./SettingField";
import { faultIn, formOf, freeName, hasMoved, isShown, isSignedIn, type Kind, kindsQuery } from "./settings";
import { signsIn, toSettings, toTyped, type Typed } from "./settings";
import { SignIn } from "./SignIn";
import "./connections.css";

interface ConnectionDialogProps {
  saved?: Connection;
  /** The names that a new connection would overwrite. */
  taken: string[];
  /** It asks for a store, and for no more than the guide has spoken of. */
  isGuided?: boolean;
  /** The kinds that will do, where a step asks for the connection. */
  only?: string[];
  /** The name that the step has for it already. */
  wanted?: string;
  onSaved?: (name: string) => void;
}

export function ConnectionDialog(props: ConnectionDialogProps) {
  const { data: kinds, error } = useQuery(kindsQuery);
  if (kinds) return <DescribedDialog kinds={kinds} {...props} />;
  return error && <Dialog title="This could not be shown" description={asProblem(error).detail} />;
}

type DescribedProps = ConnectionDialogProps & { kinds: Kind[] };

function DescribedDialog({ kinds, taken, isGuided, only, wanted, onSaved, ...opened }: DescribedProps) {
  const close = useClose();
  const [saved, setSaved] = useState(opened.saved);
  const offered = kinds.filter(({ kind }) => only?.includes(kind) ?? true);
  const [form, setForm] = useState(formOf(kinds, saved?.kind ?? only?.[0] ?? "shopify"));
  const suggested = isGuided ? "shop" : only?.length === 1 ? form.kind.replaceAll("_", "-") : undefined;
  const [name, setName] = useState(saved?.name ?? wanted ?? (suggested ? freeName(suggested, taken) : ""));
  const [typed, setTyped] = useState(toTyped(form, saved));
  const save = useMutation({
    mutationFn: () => commands.saveConnection(name, toSettings(form, typed)),
    onSuccess: () => onSaved?.(name),
  });
  const test = useMutation({ mutationFn: (fields: Typed) => commands.testConnection(name, toSettings(form, fields)) });
  const isNew = !saved && !save.isPending && !save.isSuccess;
  const clash = isNew && taken.includes(name);
  const twin = useQuery(connectionsQuery).data?.find((other) => isNew && isSameStore(other, typed.shop));
  const error = save.error ?? test.error;
  const fault = error ? faultIn(form, asProblem(error).detail) : undefined;
  const isMoved = saved !== undefined && saved.stored_secrets.length > 0 && hasMoved(form, saved, typed);

  function goOnWith(stored: Connection) {
    setSaved(stored);
    setTyped(toTyped(form, stored));
    test.reset();
    return stored;
  }
  /** It stays open while there is more to do: an address that the engine filled in to pass on, or a sign-in. */
  function finish(stored: Connection) {
    const now = toTyped(form, stored);
    const hasNews = form.fields.some(({ name, control }) => control.type === "shown" && now[name] !== typed[name]);
    if (hasNews || (!saved && signsIn(form, now) && !isSignedIn(stored))) goOnWith(stored);
    else close();
  }
  function change(instead: Connection) {
    const { client_id, client_secret } = typed;
    setSaved(instead);
    setName(instead.name);
    edit({ ...toTyped(form, instead), ...(client_id && { client_id }), client_secret });
  }
  function edit(fields: Typed) {
    setTyped(fields);
    test.reset();
    save.reset();
  }
  function pin(hostKey: string) {
    const pinned = { ...typed, host_key: hostKey };
    edit(pinned);
    test.mutate(pinned);
  }

  const fields = form.fields.map((it) => (isGuided && it.name === "access_token" ? { ...it, rare: true } : it));
  const inputs = (rare: boolean) =>
    fields
      .filter((field) => field.rare === rare && isShown(field, form, typed))
      .map((field) => (
        <SettingField
          key={`${form.kind} ${field.name}`}
          field={field}
          stored={!!saved?.stored_secrets.includes(field.name)}
          isMoved={isMoved}
          isAtFault={fault?.field.name === field.name}
          value={typed[field.name]}
          onChange={(value) => edit({ ...typed, [field.name]: value })}
        />
      ));
  const needsAnswer = (field: string) =>
    field === fault?.field.name || (isMoved && saved.stored_secrets.includes(field));
  const seenKey = test.data?.host_key;

  return (
    <Dialog
      title={isGuided ? "Your store's details" : saved ? `Change “${saved.name}”` : "Add a connection"}
      description="Passwords and keys are stored encrypted, and never shown again."
      action="Save"
      disabled={clash || (isGuided && twin !== undefined)}
      progress={{ isPending: save.isPending, error: null }}
      aside={
        <Button
          icon={PlugZap}
          busy={test.isPending}
          disabled={clash}
          onClick={(event) => event.currentTarget.form?.reportValidity() && test.mutate(typed)}
        >
          Test connection
        </Button>
      }
      outcome={
        <>
          {error && (
            <Notice tone="bad">{fault ? `${fault.field.label}: ${fault.words}` : asProblem(error).detail}</Notice>
          )}
          {save.isSuccess && !signsIn(form, typed) && !test.data && !error && <Notice tone="good">It is saved.</Notice>}
          {isMoved && !error && !test.data && (
            <Notice tone="doubt">
              A stored password or key never goes to a new address. Type it again, or remove it.
            </Notice>
          )}
          {twin && (
            <Notice tone="doubt" actions={<Button onClick={() => change(twin)}>Change that one</Button>}>
              This store is connected already.
            </Notice>
          )}
          {test.data && (
            <Notice
              tone={
                seenKey || (test.data.ok && test.data.warnings.length > 0) ? "doubt" : test.data.ok ? "good" : "bad"
              }
              actions={
                seenKey && (
                  <Button icon={Pin} onClick={() => pin(seenKey)}>
                    Pin this key
                  </Button>
                )
              }
            >
              <p>{test.data.message}</p>
              {seenKey && !test.data.message.includes(seenKey) && <code>{seenKey}</code>}
            </Notice>
          )}
        </>
      }
      onSubmit={() => save.mutate(undefined, { onSuccess: finish })}
    >
      {saved?.problem && <Notice tone="doubt">{saved.problem}</Notice>}
      {!saved && !isGuided && (
        <div className="pair">
          <KindField
            kinds={offered}
            value={form.kind}
            onChange={(kind) => {
              setForm(formOf(kinds, kind));
              edit(toTyped(formOf(kinds, kind)));
            }}
          />
          <TextField
            label="Name"
            hint={clash ? "Another connection has this name." : "Steps know it by this name."}
            required
            aria-invalid={clash}
            value={name}
            onChange={setName}
          />
        </div>
      )}
      {!isGuided && <LoginGuide key={form.kind} steps={form.guide ?? []} isOpen={!saved} />}
      <div className="pair settings-fields">{inputs(false)}</div>
      {signsIn(form, typed) && (
        <SignIn name={saved?.name} disabled={clash} save={() => save.mutateAsync().then(goOnWith, () => undefined)} />
      )}
      {fields.some((field) => field.rare) && (
        <details open={fields.some((field) => field.rare && needsAnswer(field.name)) || undefined}>
          <summary className="soft">More settings</summary>
          <div className="pair settings-fields">{inputs(true)}</div>
        </details>
      )}
    </Dialog>
  );
}

function isSameStore(other: Connection, typed = ""): boolean {
  const words = typed.trim().toLowerCase().split("/");
  return other.kind === "shopify" && words.some((word) => [word, `${word}.myshopify.com`].includes(other.shop));
}
