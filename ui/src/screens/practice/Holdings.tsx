// A table of what one of the stand-ins holds.

import type { ReactNode } from "react";
import { Table } from "../../components/list";
import { count } from "../../lib/format";

const ROWS_SHOWN = 200;

interface HoldingsProps<T> {
  label: string;
  title: string;
  noun: string;
  remark?: string | false;
  /** What goes between the heading and the table. */
  tools?: ReactNode;
  columns: string[];
  rows: T[];
  children: (row: T) => ReactNode;
}

export function Holdings<T>({ label, title, noun, remark, tools, columns, rows, children }: HoldingsProps<T>) {
  return (
    <section className="holdings stack tight" aria-label={label}>
      <div className="inline">
        <h2 className="grow">{title}</h2>
        <span className="faint">
          {count(rows.length, noun)}
          {remark && ` · ${remark}`}
        </span>
      </div>
      {tools}
      <div className="card" tabIndex={0}>
        <Table columns={columns}>
          {rows.slice(0, ROWS_SHOWN).map((row, index) => (
            <tr key={rows.length - index}>{children(row)}</tr>
          ))}
        </Table>
      </div>
    </section>
  );
}
