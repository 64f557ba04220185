// What the warehouse was sent, and the button by which it ships a parcel and calls back.

import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { commands, type PracticeState } from "../../bindings";
import { Done, Refusal, TextButton, TextField } from "../../components";
import { count } from "../../lib/format";
import { Holdings } from "./Holdings";

/** It outlasts the screen, which is left for the editor and come back to. */
const kept = { address: "" };

export function Shipments({ shop, onShipped }: { shop: PracticeState; onShipped: () => void }) {
  const [address, setAddress] = useState(kept.address);
  useEffect(() => void (kept.address = address), [address]);
  const ship = useMutation({
    mutationFn: (order: string) => commands.shipOrder(order, address.trim()),
    onSettled: onShipped,
  });
  const tools = (
    <>
      <p className="small faint">
        An HTTP request reaches it through the connection “warehouse”: POST /shipments, with an order and an address.
      </p>
      <TextField
        label="When it ships, it calls"
        hint="It proves its call with the secret “warehouse-calls”, as a bearer token."
        placeholder="The address of a workflow that starts on a webhook"
        value={address}
        onChange={(text) => {
          ship.reset();
          setAddress(text);
        }}
      />
      <Refusal error={ship.error} />
      <Done when={ship.isSuccess}>{`The warehouse called about ${ship.variables}, and Reprise took the call.`}</Done>
    </>
  );
  return (
    <Holdings
      label="Warehouse"
      title="What the warehouse was sent"
      noun="shipment"
      remark={shop.refused > 0 && `${count(shop.refused, "request")} refused as too fast`}
      tools={tools}
      columns={["Order", "Address", "Tracking number", "Ship it"]}
      rows={shop.shipments}
    >
      {({ order, address, tracking_number }) => (
        <>
          <td>{order}</td>
          <td className="practice-address soft">{address}</td>
          <td>{tracking_number ? <code>{tracking_number}</code> : <span className="faint">None yet</span>}</td>
          <td>
            <TextButton
              aria-label={tracking_number ? `Call again about ${order}` : `Ship ${order}`}
              onClick={() => ship.mutate(order)}
            >
              {tracking_number ? "Call again" : "Ship"}
            </TextButton>
          </td>
        </>
      )}
    </Holdings>
  );
}
