// Turns a credential that was typed into a step into a saved secret.

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type TypedCredential } from "../../../bindings";
import { Dialog, TextButton, TextField, useClose, useDialog } from "../../../components";
import { connectionsQuery, useMay } from "../../../engine";
import { at, textOf } from "../file/json";
import { freeId } from "../file/tree";
import { useForm } from "./form";

interface MakeSecretProps {
  field: string;
  credential: TypedCredential;
}

export function MakeSecret(props: MakeSecretProps) {
  const dialog = useDialog(() => <SecretDialog {...props} />);
  if (!useMay("admin")) return "An admin can make it a secret.";
  return (
    <>
      <TextButton onClick={() => dialog.open()}>Make it a secret</TextButton>
      {dialog.shown}
    </>
  );
}

function SecretDialog({ field, credential }: MakeSecretProps) {
  const { subject, set } = useForm();
  const close = useClose();
  const connections = useQuery(connectionsQuery).data;
  const taken = new Set(connections?.map(({ name }) => name));
  const [typed, setTyped] = useState<string>();
  const name = (typed ?? freeId(`${textOf(subject.id)}_key`, taken)).trim();
  const save = useMutation({
    mutationFn: async () => {
      await commands.saveConnection(name, { kind: "secret", value: credential.value });
      const path = field.split(".");
      set(path, textOf(at(subject, path)).replace(credential.text, `{{ secrets.${name} }}`));
      close();
    },
  });
  const isTaken = save.isIdle && taken.has(name);
  return (
    <Dialog
      title="Make it a secret"
      description="It is saved encrypted under Connections, and the step reads it from there. Versions that are published already keep it as it was typed, so have a new one issued if others have seen those."
      action="Save the secret"
      disabled={!connections || !name || isTaken}
      mutation={save}
    >
      <TextField
        label="Name"
        hint={isTaken && "A connection has this name already."}
        value={typed ?? name}
        onChange={setTyped}
      />
    </Dialog>
  );
}
