// The stand-ins for a store, a CRM and a mailbox, and what has really arrived in each.

import type { ReactNode } from "react";
import type { Mood } from "../../bindings";
import { entries, Loaded, Screen, Segments, Sheet, Tag, TextLink, Time } from "../../components";
import { Table } from "../../components/list";
import { count } from "../../lib/format";
import { MOODS, SERVICES, usePractice } from "./practice";

const ROWS_SHOWN = 200;

const EFFECTS: Record<Mood, string> = {
  normal: "It answers every request.",
  down: "It refuses every request and does nothing, so another try is safe.",
  throttling: "It asks Reprise to slow down, and says how long to wait.",
  loses_answers: "It does the work, but its answer never arrives. Trying again could do the work twice.",
};

export function PracticeScreen() {
  const { state, setMood } = usePractice();
  return (
    <Screen title="Practice shop">
      <Loaded query={state}>
        {(shop) => (
          <Sheet>
            <p className="soft">
              The real engine is running example workflows against a pretend store, CRM and mailbox on this computer.
              Break one, send an order, and watch it in <TextLink to="/runs">Runs</TextLink>. All of it is forgotten
              when you close the window.
            </p>
            <div className="card divided rows">
              {entries(SERVICES).map(([service, name]) => (
                <div key={service} className="line">
                  <div className="grow">
                    <h2>{name}</h2>
                    <p className="small faint">{EFFECTS[shop[service]]}</p>
                  </div>
                  <Segments
                    label={name}
                    value={shop[service]}
                    options={MOODS}
                    onChange={(mood) => setMood(service, mood)}
                  />
                </div>
              ))}
            </div>
            <Holdings
              label="CRM"
              title="What the CRM holds"
              noun="record"
              columns={["Record", "Title", "Shopify's order id"]}
              rows={shop.crm_records}
            >
              {({ id, title, order }) => (
                <>
                  <td>
                    <code>{id}</code>
                  </td>
                  <td>{title}</td>
                  <td>
                    <code>{order}</code>
                  </td>
                </>
              )}
            </Holdings>
            <Holdings
              label="Store"
              title="The store, as its Admin API has it"
              noun="order"
              columns={["Order", "Total", "Status", "Tags"]}
              rows={shop.orders}
            >
              {({ name, total, status, tags }) => (
                <>
                  <td>{name}</td>
                  <td className="figures">{total}</td>
                  <td className="soft order-status">{status}</td>
                  <td>
                    <span className="inline wrap">
                      {tags.map((tag) => (
                        <Tag key={tag}>{tag}</Tag>
                      ))}
                    </span>
                  </td>
                </>
              )}
            </Holdings>
            <Holdings
              label="Mailbox"
              title="The mailbox"
              noun="email"
              columns={["Message", "To", "Received"]}
              rows={shop.mails}
            >
              {({ subject, text, attachments, to, received_at }) => (
                <>
                  <td className="mail">
                    <strong>{subject}</strong>
                    <p className="small soft">{text}</p>
                    {attachments.length > 0 && <p className="small faint">Attached: {attachments.join(", ")}</p>}
                  </td>
                  <td className="soft">
                    {to.map((address) => (
                      <div key={address}>{address}</div>
                    ))}
                  </td>
                  <td className="soft">
                    <Time at={received_at} clockOnly />
                  </td>
                </>
              )}
            </Holdings>
          </Sheet>
        )}
      </Loaded>
    </Screen>
  );
}

interface HoldingsProps<T> {
  label: string;
  title: string;
  noun: string;
  columns: string[];
  rows: T[];
  children: (row: T) => ReactNode;
}

function Holdings<T>({ label, title, noun, columns, rows, children }: HoldingsProps<T>) {
  return (
    <section className="holdings stack tight" aria-label={label}>
      <div className="inline">
        <h2 className="grow">{title}</h2>
        <span className="faint">{count(rows.length, noun)}</span>
      </div>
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
