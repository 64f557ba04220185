// The buttons by which a customer buys something.

import { useMutation } from "@tanstack/react-query";
import { ShieldAlert, ShoppingBag } from "lucide-react";
import { commands } from "../../bindings";
import { Button, Refusal } from "../../components";

export function Sales() {
  const sell = useMutation({ mutationFn: (isRisky: boolean) => commands.sellOrder(isRisky) });
  return (
    <section className="card padded stack tight" aria-label="Sales">
      <div className="inline">
        <div className="grow">
          <h2>Try a workflow of your own</h2>
          <p className="soft" role="status">
            {sell.data
              ? `Order ${sell.data} was paid${sell.variables ? ", and found to be high risk" : ""}.`
              : "Publish it, then have a customer buy something."}
          </p>
        </div>
        <Button icon={ShoppingBag} onClick={() => sell.mutate(false)}>
          Send a paid order
        </Button>
        <Button icon={ShieldAlert} onClick={() => sell.mutate(true)}>
          Send a high-risk order
        </Button>
      </div>
      <Refusal error={sell.error} />
    </section>
  );
}
