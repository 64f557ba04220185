// How each store's events arrive, and whether they do.

import { useMutation, useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { commands, type ShopFeed } from "../../bindings";
import { Button, ButtonLink, Notice, NoticeEach, Refusal, Time } from "../../components";
import { feedsQuery, May } from "../../engine";

export function Feeds() {
  const feeds = useQuery(feedsQuery).data;
  if (!feeds?.length) return null;
  return (
    <section className="card divided">
      <h2 className="line">How events arrive</h2>
      {feeds.map((feed) => (
        <Feed key={feed.shop} feed={feed} />
      ))}
    </section>
  );
}

function Feed({ feed: { shop, events, summary, uncovered, worked_at, problems, warnings } }: { feed: ShopFeed }) {
  const check = useMutation({ mutationFn: () => commands.checkFeed(shop) });
  return (
    <div className="padded stack tight">
      <div className="inline">
        <div className="grow">
          <h3 className="clip">{shop}</h3>
          <p className="soft">{summary}</p>
          {worked_at && (
            <p className="small faint">
              It last worked <Time at={worked_at} inSentence />.
            </p>
          )}
        </div>
        {events && (
          <May as="support">
            <Button icon={RotateCw} mutation={check}>
              Check now
            </Button>
          </May>
        )}
      </div>
      <Refusal error={check.error} />
      {problems.map(({ message, since }) => (
        <Notice key={message} tone="bad">
          <p>{message}</p>
          <p className="soft">
            Since <Time at={since} inSentence />.
          </p>
        </Notice>
      ))}
      <NoticeEach tone="doubt" texts={warnings} />
      {uncovered.length > 0 && (
        <Notice tone="doubt">
          A workflow waits for {uncovered.join(", ")}, which only webhooks bring. It does not start for this store.
        </Notice>
      )}
    </div>
  );
}

/** For Needs attention: while a feed fails, no failed run would show that orders are not being handled. */
export function FailingFeed({ feed: { shop, problems } }: { feed: ShopFeed }) {
  const toConnections = <ButtonLink to="/connections">Open Connections</ButtonLink>;
  return (
    <Notice tone="bad" actions={toConnections}>
      <strong>Events from {shop} may not be arriving.</strong>
      {[...new Set(problems.map(({ message }) => message))].map((message) => (
        <p key={message} className="soft">
          {message}
        </p>
      ))}
    </Notice>
  );
}
