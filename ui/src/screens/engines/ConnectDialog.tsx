// Connects the window to a team's engine.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../../bindings";
import { Checkbox, TextField } from "../../components/controls";
import { Dialog } from "../../components/Dialog";
import { FileField } from "../../components/FileField";

/** Loads the page afresh, so that nothing of the last engine stays on screen or in memory. */
export function reopen() {
  history.replaceState(null, "", "#/");
  location.reload();
}

export function ConnectDialog({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState({ name: "", address: "", token: "", certificate: "", allow_http: false });
  const { name, address, token, certificate, allow_http } = typed;
  const connect = useMutation({
    mutationFn: () => commands.connectEngine({ ...typed, certificate: certificate.trim() || null }),
    onSuccess: reopen,
  });
  function edit(change: Partial<typeof typed>) {
    connect.reset();
    setTyped({ ...typed, ...change });
  }
  return (
    <Dialog
      title="Connect to a team's engine"
      description="Its admin can give you the address and a token. A name that you use already replaces that connection."
      action="Connect"
      disabled={!address.trim() || !token.trim()}
      mutation={connect}
      onClose={onClose}
    >
      <div className="pair">
        <TextField
          label="Address"
          placeholder="https://reprise.example:8787"
          value={address}
          onChange={(address) => edit({ address })}
        />
        <TextField
          label="Name"
          placeholder="What to call it here"
          maxLength={40}
          value={name}
          onChange={(name) => edit({ name })}
        />
      </div>
      <TextField label="Token" type="password" value={token} onChange={(token) => edit({ token })} />
      {/^\s*http:/i.test(address) ? (
        <Checkbox checked={allow_http} onChange={(allow_http) => edit({ allow_http })}>
          Allow plain HTTP to another machine: anyone on the way can read the token
        </Checkbox>
      ) : (
        <FileField
          optional
          label="Its certificate, if your team made its own"
          endings={["pem", "crt"]}
          value={certificate}
          onChange={(certificate) => edit({ certificate })}
        />
      )}
    </Dialog>
  );
}
