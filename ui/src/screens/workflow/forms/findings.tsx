// Problems and advice, beside what they are about.

import { CircleAlert, Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import type { Finding, Severity } from "../../../bindings";
import { Button, ButtonLink, Dialog, DialogButton, Notice, TextLink, useClose } from "../../../components";
import type { Path } from "../file/json";
import { findingsAt, useForm } from "./form";
import { MakeSecret } from "./MakeSecret";

export function Remark({ severity, children }: { severity: Severity; children: ReactNode }) {
  return (
    <p className="remark small" data-tone={severity === "error" ? "bad" : "doubt"} role="status">
      {severity === "error" ? <CircleAlert aria-label="Problem" /> : <Lightbulb aria-label="Advice" />}
      <span>{children}</span>
    </p>
  );
}

export function Remarks({ findings }: { findings: Finding[] }) {
  return findings.map(({ severity, message, remedies, field, credential }, index) => (
    <Remark key={index} severity={severity}>
      {message} {remedies.includes("add_connection") && <TextLink to="/connections">Open Connections</TextLink>}
      {credential && <MakeSecret field={field} credential={credential} />}
    </Remark>
  ));
}

/** The findings on a whole step or section. */
export function Notices({ path }: { path: Path }) {
  const { findings, follow } = useForm();
  return findingsAt(findings, path, true).map(({ severity, message, remedies }) => (
    <Notice
      key={message}
      tone={severity === "error" ? "bad" : "doubt"}
      icon={severity === "error" ? undefined : Lightbulb}
    >
      <p>{message}</p>
      {remedies.length > 0 && (
        <div className="inline wrap remedies">
          {remedies.includes("add_connection") && <ButtonLink to="/connections">Open Connections</ButtonLink>}
          {remedies.includes("add_lookup") && <Button onClick={() => follow?.("add_lookup")}>Add a lookup</Button>}
          {remedies.includes("add_idempotency_key") && (
            <DialogButton dialog={<KeyDialog />}>Send an idempotency key</DialogButton>
          )}
        </div>
      )}
    </Notice>
  ));
}

/** A key that the other side ignores would turn a lost answer into a duplicate, so it is never added lightly. */
function KeyDialog() {
  const { follow } = useForm();
  const close = useClose();
  return (
    <Dialog
      title="Does the other system take idempotency keys?"
      description="Reprise would send the header Idempotency-Key, and repeat the request after a lost answer. That is safe only if the system's manual says that it ignores a second request with the same key. If you are not sure, add a lookup instead."
      action="Yes, its manual says so"
      onSubmit={() => {
        follow?.("add_idempotency_key");
        close();
      }}
    />
  );
}
