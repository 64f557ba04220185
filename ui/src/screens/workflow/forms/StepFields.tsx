// The form of each kind of step.

import type { ComponentType, ReactNode } from "react";
import { type JsonObject, type Path, textOf, withValue } from "../file/json";
import { DataField, LooseField } from "./DataField";
import { ChoiceField, DurationField, type FieldProps, FlagField, LiquidField, More, NumberField } from "./fields";
import { TextField } from "./fields";
import { findingsAt, useForm, useValue } from "./form";
import { Rules } from "./Rules";
import { ActionFields, BodyField, ConnectionField, GraphqlField, JavaScriptField } from "./special";
import { WaitField, WorkflowField } from "./special";

interface Spec {
  name: string;
  /** A second field of the file that it also edits. */
  alias?: string;
  draw: (path: Path) => ReactNode;
  /** The operations that have a use for it. */
  only?: string[];
  isRare?: boolean;
}

function field<Props extends FieldProps>(name: string, Field: ComponentType<Props>, props: Omit<Props, "path">): Spec {
  return { name, draw: (path) => <Field key={name} {...({ ...props, path } as Props)} /> };
}
const rare = (spec: Spec): Spec => ({ ...spec, isRare: true });
const only = (operations: string[], spec: Spec): Spec => ({ ...spec, only: operations });

const timeout = rare(field("timeout_seconds", NumberField, { label: "Timeout (seconds)", usual: 30 }));
const shop = rare(field("connection", ConnectionField, { label: "Shop" }));
const headers = field("headers", DataField, { label: "Headers", textOnly: true, noun: "a header" });
const url = field("url", LiquidField, { label: "Address", placeholder: "https://" });
const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];

function fileFields(name: string, [put, get]: [string, string], options: Record<string, string>): Spec[] {
  const onOneFile = Object.keys(options).filter((operation) => operation !== "list");
  const path = { label: name === "name" ? "File name" : "Path", placeholder: "orders/today.csv" };
  return [
    field("operation", OperationField, { label: "What to do", options }),
    only(onOneFile, field(name, LiquidField, path)),
    only([put], field("content", LiquidField, { label: "Content", lines: 4, isProse: false })),
    only([put], field("file", LiquidField, { label: "Or a file from Files", placeholder: "Its name" })),
    only(
      name === "name" ? [] : [get],
      field("save_as", LiquidField, { label: "Save in Files as", hint: "Left blank, its text is this step's result." }),
    ),
    only(["list"], field("folder", LiquidField, { label: "Folder", placeholder: "The top folder" })),
    only(["list"], field("matching", LiquidField, { label: "Only names like", placeholder: "*.csv" })),
  ];
}

const FORMS: Record<string, Spec[]> = {
  condition: [field("when", Rules, { label: "Rules" })],
  repeat_for_each: [
    field("items", LooseField, { label: "List", wantsList: true, placeholder: "Press { } to choose a list" }),
    field("on_item_failure", ChoiceField, {
      label: "If an item fails",
      usual: "stop",
      options: { stop: "Stop the run", continue: "Carry on with the next item" },
    }),
  ],
  wait: [field("seconds", WaitField, { label: "Wait for", hint: "This does not count toward the run's time limit." })],
  start_workflow: [
    field("workflow", WorkflowField, { label: "Workflow" }),
    rare(field("event", DataField, { label: "Event to give it", hint: "Until it is set, that is this run's event." })),
  ],
  log: [field("message", LiquidField, { label: "Message", lines: 3 })],
  fail_run: [field("message", LiquidField, { label: "Reason", lines: 3, hint: "Shown on the run and in its alert." })],
  http_request: [
    field("method", OperationField, {
      label: "Method",
      usual: "GET",
      options: Object.fromEntries(METHODS.map((it) => [it, it])),
    }),
    url,
    only(["POST", "PUT", "PATCH", "DELETE"], { ...field("body", BodyField, { label: "What to send" }), alias: "json" }),
    headers,
    rare(field("query", DataField, { label: "Query parameters", textOnly: true, noun: "a parameter" })),
    rare(
      field("idempotency_header", TextField, {
        label: "Header for an idempotency key",
        hint: "Set this only if the other system's manual says that it ignores a second request with the same key. Reprise then sends it again after a lost answer.",
      }),
    ),
    timeout,
  ],
  send_email: [
    field("connection", ConnectionField, { label: "Send through" }),
    field("to", LiquidField, { label: "To", placeholder: "Addresses, with commas between them" }),
    field("subject", LiquidField, { label: "Subject" }),
    field("text", LiquidField, { label: "Message", lines: 6 }),
    rare(field("html", LiquidField, { label: "Message as HTML", lines: 4, isProse: false })),
    rare(field("cc", LiquidField, { label: "Cc" })),
    rare(field("bcc", LiquidField, { label: "Bcc" })),
    rare(field("reply_to", LiquidField, { label: "Reply to" })),
    rare(
      field("attachments", DataField, { label: "Attachments", empty: [], textOnly: true, noun: "a name from Files" }),
    ),
    timeout,
  ],
  action: [field("action", ActionFields, { label: "Action" }), shop, timeout],
  shopify_graphql: [
    field("document", GraphqlField, { label: "Query or mutation" }),
    field("variables", DataField, { label: "Variables", noun: "a variable" }),
    shop,
    timeout,
  ],
  function: [
    field("input", DataField, { label: "Input" }),
    field("code", JavaScriptField, { label: "Code", hint: "What it returns is this step's result." }),
  ],
  liquid_script: [
    field("script", LiquidField, {
      label: "Script",
      lines: 12,
      isProse: false,
      hint: "It reads from the shop with {% query %}, and changes it with {% action %}.",
    }),
    shop,
    timeout,
  ],
  key_value: [
    field("operation", OperationField, {
      label: "What to do",
      options: { get: "Get a value", set: "Set a value", count_up: "Count up", delete: "Delete a value" },
    }),
    field("key", LiquidField, { label: "Key", hint: "All workflows share the same keys." }),
    only(["set"], field("value", LooseField, { label: "Value" })),
    only(["get"], field("value", LooseField, { label: "Value if there is none" })),
    only(["count_up"], field("value", LooseField, { label: "Count up by", placeholder: "1" })),
    only(
      ["set", "count_up"],
      field("expires_in_seconds", DurationField, { label: "Forget it after", placeholder: "Never" }),
    ),
  ],
  download_file: [
    url,
    field("name", LiquidField, { label: "Save in Files as", placeholder: "prices.csv" }),
    rare(headers),
    rare(field("max_bytes", NumberField, { label: "Largest size (bytes)", placeholder: "Up to 1 GB" })),
    timeout,
  ],
  files: fileFields("name", ["save", "read"], {
    save: "Save a file",
    read: "Read a file",
    list: "List files",
    delete: "Delete a file",
  }),
  storage: [
    field("connection", ConnectionField, { label: "Bucket or folder" }),
    ...fileFields("path", ["put", "get"], {
      put: "Store a file",
      get: "Fetch a file",
      list: "List files",
      delete: "Delete a file",
    }),
    timeout,
  ],
  file_transfer: [
    field("connection", ConnectionField, { label: "Server" }),
    ...fileFields("path", ["upload", "download"], {
      upload: "Upload a file",
      download: "Download a file",
      list: "List files",
      move: "Move a file",
      delete: "Delete a file",
    }),
    only(["move"], field("to", LiquidField, { label: "New path" })),
    only(["move"], field("replace", FlagField, { label: "Replace a file that is there" })),
    rare(only(["upload"], field("in_place", FlagField, { label: "Upload without a temporary name" }))),
    timeout,
  ],
};

/** Choosing an operation, or a request's method, drops the fields that it has no use for. */
function OperationField(props: FieldProps & { options: Record<string, string>; usual?: string }) {
  const [value, setStep] = useValue(props.path.slice(0, -1));
  const step = value as JsonObject;
  function choose(operation: string) {
    const specs = FORMS[textOf(step.kind)] ?? [];
    const isUsed = (name: string) => specs.some((spec) => spec.name === name && fits(spec, operation));
    const unused = specs
      .filter(({ name }) => !isUsed(name))
      .flatMap(({ name, alias }) => (alias ? [name, alias] : name));
    const chosen = withValue(step, props.path.slice(-1), operation);
    setStep(unused.reduce((step, name) => withValue(step, [name], undefined), chosen));
  }
  return <ChoiceField {...props} onChoose={choose} />;
}

function fits(spec: Spec, operation: string): boolean {
  return spec.only?.includes(operation) ?? true;
}

/** The fields of the step, or of the lookup, at this path. `children` go among the rare ones. */
export function StepFields({ path, children }: { path: Path; children?: ReactNode }) {
  const step = useValue(path)[0] as JsonObject;
  const { findings } = useForm();
  const operation = textOf(step.operation ?? step.method).trim();
  const sendsData = (spec: Spec) => spec.name === "body" && (step.json ?? step.body) !== undefined;
  const specs = (FORMS[textOf(step.kind)] ?? []).filter((spec) => fits(spec, operation) || sendsData(spec));
  const draw = (spec: Spec) => spec.draw([...path, spec.name]);
  const rareOnes = specs.filter((spec) => spec.isRare);
  const isNeeded = rareOnes.some(
    (spec) =>
      findingsAt(findings, [...path, spec.name]).length > 0 || (spec !== timeout && step[spec.name] !== undefined),
  );
  return (
    <>
      {specs.filter((spec) => !spec.isRare).map(draw)}
      {(rareOnes.length > 0 || children) && (
        <More isNeeded={isNeeded}>
          {rareOnes.map(draw)}
          {children}
        </More>
      )}
    </>
  );
}
