// Makes a secret by which another system proves its calls, and shows it this once.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../../../../bindings";
import { Dialog, TextField, ToCopy } from "../../../../components";
import { freeName } from "../../../connections/settings";
import { useForm } from "../form";

const SECRET_BYTES = 32;

function randomSecret(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(SECRET_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

interface NewSecretProps {
  /** The names that it would overwrite. */
  taken: string[];
  /** The name that the trigger has for it already. */
  wanted: string | undefined;
  onSaved: (name: string) => void;
}

export function NewSecretDialog({ taken, wanted, onSaved }: NewSecretProps) {
  const { workflow } = useForm().draft;
  const [typed, setTyped] = useState(wanted ?? freeName(`${workflow}-calls`, taken));
  const name = typed.trim();
  const save = useMutation({
    async mutationFn() {
      const value = randomSecret();
      await commands.saveConnection(name, { kind: "secret", value });
      return value;
    },
    onSuccess: () => onSaved(name),
    gcTime: 0,
  });
  if (save.data) {
    return (
      <Dialog
        key="made"
        title="Copy the secret now"
        description="It is stored encrypted, and this is the only time that you see it here. Give it to the system that will call, and to nobody else."
        leave="I have copied it"
      >
        <ToCopy text={save.data} label="Copy the secret" />
      </Dialog>
    );
  }
  const isTaken = !save.isPending && taken.includes(name);
  return (
    <Dialog
      title="Make a secret"
      description="Reprise makes up a long one that nobody can guess, and saves it under Connections."
      action="Make it"
      disabled={!name || isTaken}
      mutation={save}
    >
      <TextField
        label="Name"
        hint={isTaken && "A connection has this name already."}
        aria-invalid={isTaken}
        value={typed}
        onChange={setTyped}
      />
    </Dialog>
  );
}
