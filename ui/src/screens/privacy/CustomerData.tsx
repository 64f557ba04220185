// Saves or erases what Reprise holds about one customer, without a request from Shopify.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../../bindings";
import { Button, Form, TextField } from "../../components/controls";
import { Confirm } from "../../components/Dialog";
import { Notice, Refusal } from "../../components/feedback";
import { ShopChoice } from "../jobs/ShopChoice";

export function CustomerData() {
  const [customer, setCustomer] = useState("");
  const [shop, setShop] = useState("");
  const [asking, setAsking] = useState(false);
  const which = { customer, shop: shop || null };
  const find = useMutation({ mutationFn: () => commands.knownCustomer(which) });
  const request = useMutation({ mutationFn: () => commands.requestCustomerData(which) });
  const save = useMutation({
    mutationFn: async () => commands.saveCustomerData((request.data ?? (await request.mutateAsync())).id),
  });
  const edit = (set: (text: string) => void) => (text: string) => {
    for (const asked of [find, request, save]) asked.reset();
    set(text);
  };
  const actions = (
    <>
      <Button busy={save.isPending} onClick={() => save.mutate()}>
        Save their data…
      </Button>
      <Button onClick={() => setAsking(true)}>Erase…</Button>
    </>
  );
  return (
    <section className="card padded stack">
      <div>
        <h2>A customer's data</h2>
        <p className="soft">When a customer asks you for their data, or to be forgotten, find them here.</p>
      </div>
      <Form className="stack" onSubmit={() => find.mutate()}>
        <div className="pair">
          <TextField
            label="Their email address or customer id"
            required
            value={customer}
            onChange={edit(setCustomer)}
          />
          <ShopChoice value={shop} onChange={edit(setShop)} />
        </div>
        <div className="inline">
          <Button type="submit" busy={find.isPending}>
            Find them
          </Button>
          <span className="soft" role="status">
            {save.data && "Saved."}
          </span>
        </div>
      </Form>
      {find.data && <Notice actions={actions}>{find.data.summary}</Notice>}
      <Refusal error={find.error ?? save.error} />
      {asking && find.data && (
        <Confirm
          title="Erase this customer for good?"
          description={`${find.data.summary} Their data leaves every run, file and stored value here, and their unfinished runs end. Shopify and other systems keep theirs.`}
          action="Erase"
          onConfirm={() => commands.eraseCustomer(which).then(() => edit(setCustomer)(""))}
          onClose={() => setAsking(false)}
        />
      )}
    </section>
  );
}
