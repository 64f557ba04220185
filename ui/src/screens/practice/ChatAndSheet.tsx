// What has arrived in the practice shop's chat, and in its sheet.

import type { PracticeState } from "../../bindings";
import { Time, ToCopy } from "../../components";
import { Holdings } from "./Holdings";

export function Chat({ shop }: { shop: PracticeState }) {
  return (
    <Holdings
      label="Chat"
      title="The team's chat"
      noun="message"
      tools={<p className="small faint">A Slack step posts here through the connection “slack”.</p>}
      columns={["Channel", "Message", "Received"]}
      rows={shop.messages}
    >
      {({ channel, text, received_at }) => (
        <>
          <td>{channel}</td>
          <td className="mail">{text}</td>
          <td className="soft">
            <Time at={received_at} clockOnly />
          </td>
        </>
      )}
    </Holdings>
  );
}

export function OrderSheet({ shop }: { shop: PracticeState }) {
  const [columns = [], ...rows] = shop.sheet;
  return (
    <Holdings
      label="Sheet"
      title="The sheet"
      noun="row"
      tools={
        <>
          <p className="small faint">
            A Google Sheets step writes here through the connection “sheets” and this address.
          </p>
          <ToCopy text={shop.sheet_url} label="Copy the sheet's address" />
        </>
      }
      columns={columns}
      rows={rows.toReversed()}
    >
      {(row) => columns.map((_, index) => <td key={index}>{row[index]}</td>)}
    </Holdings>
  );
}
