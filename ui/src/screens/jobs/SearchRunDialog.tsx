// Runs a workflow once for each record that a Shopify search finds, after a look at the first ones.

import { useState } from "react";
import { commands, type RecordKind } from "../../bindings";
import { Dialog, entries, Loading, type Options, Refusal, SelectField, TextField } from "../../components";
import { count } from "../../lib/format";
import { useSettled } from "../../lib/hooks";
import { BatchSize } from "./BatchSize";
import { FirstItems } from "./FirstItems";
import { useLook } from "./look";
import { ShopChoice } from "./ShopChoice";

const RECORDS: Options<RecordKind> = { orders: "Orders", customers: "Customers", products: "Products" };

/** `trigger` has the words for the workflow's trigger, which suggest what to look for. */
export function SearchRunDialog({ workflow, trigger }: { workflow: string; trigger: string }) {
  const suggested = entries(RECORDS).find(([kind]) => trigger.includes(kind.slice(0, -1)));
  const [records, setRecords] = useState(suggested?.[0] ?? "orders");
  const [typed, setTyped] = useState("");
  const query = useSettled(typed);
  const [shop, setShop] = useState("");
  const [batchSize, setBatchSize] = useState<number | null>(null);

  const search = { workflow, records, query, shop: shop || null, batch_size: null };
  const { look, verdict, start } = useLook({
    key: ["search items", search],
    enabled: query.trim() !== "",
    look: () => commands.lookAtSearch(search),
    start: (key) => commands.startJobFromSearch({ ...search, batch_size: batchSize }, key),
  });

  return (
    <Dialog
      title="Run over a search"
      description="One run for each that Shopify finds, also for those that this workflow has handled before. Only its “Only once” steps are not repeated."
      action={verdict?.total ? `Start ${count(verdict.total, "run")}` : "Start"}
      disabled={!verdict?.total || query !== typed}
      mutation={start}
      aside={<BatchSize value={batchSize} onChange={setBatchSize} />}
    >
      <div className="pair">
        <SelectField label="Look for" value={records} options={RECORDS} onChange={setRecords} />
        <ShopChoice value={shop} onChange={setShop} />
      </div>
      <TextField
        label="Search"
        hint="As in the search box of Shopify's admin."
        placeholder="tag:gift created_at:>=2026-12-01"
        value={typed}
        onChange={setTyped}
      />
      {look.isLoading && <Loading>Asking Shopify…</Loading>}
      <Refusal error={look.error} />
      {verdict && <FirstItems look={verdict} />}
    </Dialog>
  );
}
