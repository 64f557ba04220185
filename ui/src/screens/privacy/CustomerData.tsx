// Saves or erases what Reprise holds about one customer, without a request from Shopify.

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "../../bindings";
import { Button, Confirm, Done, Form, Intro, Notice, Refusal, TextField } from "../../components";
import { fieldsOf } from "../../lib/fields";
import { ShopChoice } from "../jobs/ShopChoice";

export function CustomerData() {
  const [typed, setTyped] = useState({ customer: "", shop: "" });
  const [asking, setAsking] = useState(false);
  const which = { ...typed, shop: typed.shop || null };
  const find = useMutation({ mutationFn: () => commands.knownCustomer(which) });
  const request = useMutation({ mutationFn: () => commands.requestCustomerData(which) });
  const save = useMutation({
    mutationFn: async () => commands.saveCustomerData((request.data ?? (await request.mutateAsync())).id),
  });
  const field = fieldsOf(typed, setTyped, [find, request, save]);
  const actions = (
    <>
      <Button mutation={save}>Save their data…</Button>
      <Button onClick={() => setAsking(true)}>Erase…</Button>
    </>
  );
  return (
    <section className="card padded stack">
      <Intro title="A customer's data">
        When a customer asks you for their data, or to be forgotten, find them here.
      </Intro>
      <Form className="stack" onSubmit={() => find.mutate()}>
        <div className="pair">
          <TextField label="Their email address or customer id" required {...field("customer")} />
          <ShopChoice {...field("shop")} />
        </div>
        <div className="inline">
          <Button type="submit" busy={find.isPending}>
            Find them
          </Button>
          <Done when={save.data}>Saved.</Done>
        </div>
      </Form>
      {find.data && <Notice actions={actions}>{find.data.summary}</Notice>}
      <Refusal error={find.error ?? save.error} />
      {asking && find.data && (
        <Confirm
          title="Erase this customer for good?"
          description={`${find.data.summary} Their data leaves every run, file and stored value here, and their unfinished runs end. Shopify and other systems keep theirs.`}
          action="Erase"
          danger
          onConfirm={() => commands.eraseCustomer(which).then(() => field("customer").onChange(""))}
          onClose={() => setAsking(false)}
        />
      )}
    </section>
  );
}
