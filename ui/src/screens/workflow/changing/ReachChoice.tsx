// Which events a backtest tries: the last few, those of a period, or what a search of the store finds.

import { type ReactNode, useState } from "react";
import type { RecordKind } from "../../../bindings";
import { Button, Input, type Options, Select } from "../../../components";
import { ShopChoice } from "../../jobs/ShopChoice";
import { type Reach, USUAL_REACH } from "./useBacktest";

const DAY_MS = 86_400_000;

const PERIODS = {
  usual: "The last 100",
  thousand: "The last 1,000",
  week: "The last 7 days",
  month: "The last 30 days",
};

type Choice = keyof typeof PERIODS | "search";

function reachOf(period: keyof typeof PERIODS): Reach {
  const since = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();
  const narrowed = { usual: {}, thousand: { last: 1000 }, week: { since: since(7) }, month: { since: since(30) } };
  return { ...USUAL_REACH, ...narrowed[period] };
}

interface ReachChoiceProps {
  /** Undefined while a backtest has yet to say. */
  searchable: RecordKind | null | undefined;
  onChoose: (reach: Reach) => void;
  /** Stands before the choice. */
  children: ReactNode;
}

export function ReachChoice({ searchable, onChoose, children }: ReachChoiceProps) {
  const [records, setRecords] = useState(searchable);
  if (searchable !== undefined && searchable !== records) setRecords(searchable);
  const [choice, setChoice] = useState<Choice>("usual");
  const [query, setQuery] = useState("");
  const [shop, setShop] = useState("");
  const search = (shop: string) => onChoose({ ...USUAL_REACH, search: { query, shop: shop || null } });
  const options = records ? { ...PERIODS, search: `The store's ${records}` } : PERIODS;
  function choose(to: Choice) {
    setChoice(to);
    if (to === "search") search(shop);
    else onChoose(reachOf(to));
  }
  function chooseShop(to: string) {
    setShop(to);
    search(to);
  }
  return (
    <>
      <div className="inline">
        {children}
        <Select<Choice>
          aria-label="Events to try"
          value={choice}
          options={options as Options<Choice>}
          onChange={choose}
        />
      </div>
      {choice === "search" && (
        <>
          <ShopChoice value={shop} onChange={chooseShop} />
          <div className="inline">
            <Input
              aria-label="Shopify search"
              placeholder="The newest 100, or those that a search finds, such as tag:gift"
              value={query}
              onChange={setQuery}
              onKeyDown={(event) => {
                if (event.key !== "Enter") return;
                // It would publish.
                event.preventDefault();
                search(shop);
              }}
            />
            <Button onClick={() => search(shop)}>Search</Button>
          </div>
        </>
      )}
    </>
  );
}
