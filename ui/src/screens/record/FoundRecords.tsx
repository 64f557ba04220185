// The orders, customers and products that a search names, above the runs that it finds.

import { Boxes, ChevronRight, FilePen, type LucideIcon, ShoppingBag, Tag, User } from "lucide-react";
import type { RecordType } from "../../bindings";
import { RecordLink } from "../../components";
import { useRecords, useShops } from "../../engine";
import { shopName } from "../../lib/format";
import "./record.css";

const SHOWN = 3;

export const RECORD_ICONS: Record<RecordType, LucideIcon> = {
  order: ShoppingBag,
  draft_order: FilePen,
  customer: User,
  product: Tag,
  inventory_item: Boxes,
};

export function FoundRecords({ q }: { q: string }) {
  const records = useRecords(q).slice(0, SHOWN);
  const severalShops = useShops().length > 1;
  if (records.length === 0) return null;
  return (
    <nav className="found-records divided" aria-label="In your store">
      {records.map(({ key, kind, title, shop, details }) => {
        const Icon = RECORD_ICONS[kind];
        return (
          <RecordLink key={key} record={key} className="line" data-row>
            <Icon className="faint" />
            <strong className="clip">{title}</strong>
            <span className="clip grow soft">
              {[...details, ...(severalShops && shop ? [shopName(shop)] : [])].join(" · ")}
            </span>
            <span className="small faint">Its whole story</span>
            <ChevronRight className="faint" />
          </RecordLink>
        );
      })}
    </nav>
  );
}
