// Turns a credential that was typed into a step into a saved secret.

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type TypedCredential } from "../../../bindings";
import { Field, Input } from "../../../components/controls";
import { Dialog } from "../../../components/Dialog";
import { connectionsQuery } from "../../../engine/queries";
import { useMay } from "../../../engine/roles";
import { at, textOf } from "../file/json";
import { freeId } from "../file/tree";
import { useForm } from "./form";

interface MakeSecretProps {
  field: string;
  credential: TypedCredential;
}

export function MakeSecret(props: MakeSecretProps) {
  const [isOpen, setOpen] = useState(false);
  if (!useMay("admin")) return "An admin can make it a secret.";
  return (
    <>
      <button type="button" className="link" onClick={() => setOpen(true)}>
        Make it a secret
      </button>
      {isOpen && <SecretDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function SecretDialog({ field, credential, onClose }: MakeSecretProps & { onClose: () => void }) {
  const { subject, set } = useForm();
  const connections = useQuery(connectionsQuery).data;
  const taken = new Set(connections?.map(({ name }) => name));
  const [typed, setTyped] = useState<string>();
  const name = (typed ?? freeId(`${textOf(subject.id)}_key`, taken)).trim();
  const save = useMutation({
    mutationFn: async () => {
      await commands.saveConnection(name, { kind: "secret", value: credential.value });
      const path = field.split(".");
      set(path, textOf(at(subject, path)).replace(credential.text, `{{ secrets.${name} }}`));
      onClose();
    },
  });
  const isTaken = save.isIdle && taken.has(name);
  return (
    <Dialog
      title="Make it a secret"
      description="It is saved encrypted under Connections, and the step reads it from there. Versions that are published already keep it as it was typed, so have a new one issued if others have seen those."
      action="Save the secret"
      disabled={!connections || !name || isTaken}
      progress={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Field label="Name" hint={isTaken && "A connection has this name already."}>
        <Input value={typed ?? name} onChange={setTyped} />
      </Field>
    </Dialog>
  );
}
