// The stand-ins for a store and the systems around it, and what has really arrived in each.

import { useMutation } from "@tanstack/react-query";
import { commands, type Mood, type OrderChange } from "../../bindings";
import { entries, Loaded, Refusal, Screen, Segments, Sheet, Tag, TextButton, TextLink, Time } from "../../components";
import { Chat, OrderSheet } from "./ChatAndSheet";
import { Holdings } from "./Holdings";
import { OutageStory } from "./OutageStory";
import { MOODS, SERVICES, usePractice } from "./practice";
import { Sales } from "./Sales";
import { Shipments } from "./Shipments";

const EFFECTS: Record<Mood, string> = {
  normal: "It answers every request.",
  down: "It refuses every request and does nothing, so another try is safe.",
  bad_gateway: "It answers 502 and does nothing, but Reprise cannot know that.",
  throttling: "It asks Reprise to slow down, and says how long to wait.",
  loses_answers: "It does the work, but its answer never arrives. Trying again could do the work twice.",
};

export function PracticeScreen() {
  const { state, setMood } = usePractice();
  const change = useMutation({
    mutationFn: ([order, change]: [string, OrderChange]) => commands.changeOrder(order, change),
    onSuccess: () => state.refetch(),
  });
  return (
    <Screen title="Practice shop">
      <Loaded query={state}>
        {(shop) => (
          <Sheet>
            <p className="soft">
              The real engine is running example workflows against a pretend store, CRM, warehouse, chat, sheet and
              mailbox on this computer. Break one, send an order, and watch it in <TextLink to="/runs">Runs</TextLink>.
              All of it is forgotten when you close the window.
            </p>
            <OutageStory />
            <Sales />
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
            <Shipments shop={shop} onShipped={() => void state.refetch()} />
            <Chat shop={shop} />
            <OrderSheet shop={shop} />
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
            <Refusal error={change.error} />
            <Holdings
              label="Store"
              title="The store, as its Admin API has it"
              noun="order"
              columns={["Order", "Total", "Status", "Address and tags", "Change it"]}
              rows={shop.orders}
            >
              {({ name, total, status, address, tags }) => (
                <>
                  <td>{name}</td>
                  <td className="figures">{total}</td>
                  <td className="soft order-status">{status}</td>
                  <td className="practice-address">
                    {" "}
                    <span className="inline wrap">
                      <span className="soft">{address}</span>
                      {tags.map((tag) => (
                        <Tag key={tag}>{tag}</Tag>
                      ))}{" "}
                    </span>{" "}
                  </td>
                  <td>
                    {!/cancel/i.test(status) && (
                      <span className="inline">
                        <TextButton aria-label={`Cancel ${name}`} onClick={() => change.mutate([name, "cancel"])}>
                          Cancel
                        </TextButton>
                        <TextButton
                          aria-label={`Change address of ${name}`}
                          onClick={() => change.mutate([name, "move"])}
                        >
                          Change address
                        </TextButton>
                      </span>
                    )}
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
