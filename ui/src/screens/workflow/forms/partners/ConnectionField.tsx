// The choice among the connections that fit, and the way to add one without leaving the step.

import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { DialogButton } from "../../../../components";
import { connectionsQuery, useMay } from "../../../../engine";
import { ConnectionDialog } from "../../../connections/ConnectionDialog";
import { textOf } from "../../file/json";
import { kindOf, useKinds } from "../../queries";
import { ChoiceField, type FieldProps } from "../fields";
import { FormContext, useForm, useOwner, useValue } from "../form";
import { NewSecretDialog } from "./NewSecretDialog";

interface ConnectionProps extends FieldProps {
  kinds: string[];
  /** What applies while none is chosen, if that will do. */
  unset?: string;
  canAdd?: boolean;
}

export function ConnectionField({ kinds: anyOf, unset, canAdd, ...props }: ConnectionProps) {
  const form = useForm();
  const [value, choose] = useValue(props.path);
  const chosen = textOf(value);
  const service = kindOf(useKinds(), useOwner(props.path)[0])?.action?.service;
  const kinds = service ? [service] : anyOf;
  const connections = useQuery(connectionsQuery).data;
  const fitting = connections?.filter(({ kind }) => kinds.includes(kind)) ?? [];
  const options = Object.fromEntries(fitting.map(({ name }) => [name, name]));
  const taken = connections?.map(({ name }) => name) ?? [];
  const isSecret = kinds.join() === "secret";
  const mayAdd = useMay("admin") && canAdd && connections;
  const isLacking = canAdd && connections && fitting.length === 0 && !unset;
  // A template or an imported file names a connection that is still to be made.
  const wanted = connections && chosen && !taken.includes(chosen) ? chosen : undefined;
  const adding = { taken, wanted, onSaved: choose };
  // The button below does what the link to Connections would.
  const findings = form.findings.map((it) => ({
    ...it,
    remedies: it.remedies.filter((it) => it !== "add_connection"),
  }));
  return (
    <div className="field connection-field" data-settled={chosen ? Object.hasOwn(options, chosen) : Boolean(unset)}>
      <FormContext value={mayAdd ? { ...form, findings } : form}>
        <ChoiceField
          {...props}
          hint={isLacking && !mayAdd ? "There is none yet. An admin can add one." : props.hint}
          options={{
            ...(unset && { "": unset }),
            ...(wanted && { [wanted]: `${wanted} (not added yet)` }),
            ...options,
          }}
        />
      </FormContext>
      {mayAdd && (
        <div className="inline wrap">
          {isSecret && (
            <DialogButton look="quiet" className="add-more" icon={KeyRound} dialog={<NewSecretDialog {...adding} />}>
              Make a secret
            </DialogButton>
          )}
          <DialogButton
            look="quiet"
            className="add-more"
            icon={Plus}
            dialog={<ConnectionDialog {...adding} only={kinds} />}
          >
            {isSecret ? "Add one that I was given" : "Add a connection"}
          </DialogButton>
        </div>
      )}
    </div>
  );
}
