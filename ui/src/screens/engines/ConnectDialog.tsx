// Connects the window to a team's engine.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../../bindings";
import { Checkbox, Dialog, FileField, TextField } from "../../components";
import { fieldsOf } from "../../lib/fields";

/** Loads the page afresh, so that nothing of the last engine stays on screen or in memory. */
export function reopen() {
  history.replaceState(null, "", "#/");
  location.reload();
}

export function ConnectDialog() {
  const [typed, setTyped] = useState({ name: "", address: "", token: "", certificate: "", allow_http: false });
  const { address, token, certificate } = typed;
  const connect = useMutation({
    mutationFn: () => commands.connectEngine({ ...typed, certificate: certificate.trim() || null }),
    onSuccess: reopen,
  });
  const field = fieldsOf(typed, setTyped, [connect]);
  return (
    <Dialog
      title="Connect to a team's engine"
      description="Its admin can give you the address and a token. A name that you use already replaces that connection."
      action="Connect"
      disabled={!address.trim() || !token.trim()}
      mutation={connect}
    >
      <div className="pair">
        <TextField label="Address" placeholder="https://reprise.example:8787" {...field("address")} />
        <TextField label="Name" placeholder="What to call it here" maxLength={40} {...field("name")} />
      </div>
      <TextField label="Token" type="password" {...field("token")} />
      {/^\s*http:/i.test(address) ? (
        <Checkbox checked={typed.allow_http} onChange={field("allow_http").onChange}>
          Allow plain HTTP to another machine: anyone on the way can read the token
        </Checkbox>
      ) : (
        <FileField
          optional
          label="Its certificate, if your team made its own"
          endings={["pem", "crt"]}
          {...field("certificate")}
        />
      )}
    </Dialog>
  );
}
