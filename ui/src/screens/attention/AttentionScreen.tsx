// The first screen: the failures that nobody has put right, by cause.

import { CheckCheck } from "lucide-react";
import type { Attention } from "../../bindings";
import { ButtonLink, Empty, Loaded, Notice, Screen, Sheet } from "../../components";
import { ALL_RUNS, firstPage, useAsking, useFailingFeeds } from "../../engine";
import { count } from "../../lib/format";
import { FailingFeed } from "../connections/Feeds";
import { PrivacyRequests } from "../privacy/PrivacyRequests";
import { FirstSteps } from "../runs/FirstSteps";
import { CauseCard } from "./CauseCard";
import "./attention.css";

export function AttentionScreen() {
  const query = useAsking("attention");
  const failing = useFailingFeeds();
  return (
    <Screen title="Needs attention">
      <Loaded query={query}>
        {(attention) =>
          attention.total + attention.open_reviews + attention.privacy_requests + failing.length > 0 ? (
            <Sheet>
              {failing.map((feed) => (
                <FailingFeed key={feed.shop} feed={feed} />
              ))}
              <Causes {...attention} />
              <PrivacyRequests needingAttention />
            </Sheet>
          ) : (
            <AllClear />
          )
        }
      </Loaded>
    </Screen>
  );
}

function Causes({ total, open_reviews, causes }: Attention) {
  const unlisted = total - causes.reduce((sum, cause) => sum + cause.counts.total, 0);
  // By their first failure, so that a card stays where it is while more failures arrive.
  const ordered = [...causes].sort((a, b) => Date.parse(b.first_at) - Date.parse(a.first_at));
  const toReviews = <ButtonLink to="/reviews">Open the reviews</ButtonLink>;
  return (
    <>
      {total > 0 && (
        <h2 className="headline">
          {count(total, "failed event")}, {count(causes.length, "cause")}
        </h2>
      )}
      {open_reviews > 0 && (
        <Notice tone="doubt" actions={toReviews}>
          {count(open_reviews, "step")} may or may not have gone through.{" "}
          {total > 0 && causes.every(({ counts }) => counts.needs_review === 0)
            ? "No retry below has to wait for that."
            : "Only a person can tell which."}
        </Notice>
      )}
      {total > 0 && (
        <ul className="stack tight">
          {ordered.map((cause) => (
            <CauseCard key={cause.id} cause={cause} />
          ))}
        </ul>
      )}
      {unlisted > 0 && causes.length >= 100 && (
        <p className="small faint">{count(unlisted, "failed event")} with older causes follow as these are cleared.</p>
      )}
    </>
  );
}

function AllClear() {
  const query = useAsking("runs", ALL_RUNS, firstPage(1));
  const toRuns = <ButtonLink to="/runs">See all runs</ButtonLink>;
  return (
    <Loaded query={query}>
      {({ items }) =>
        items.length === 0 ? (
          <FirstSteps />
        ) : (
          <Empty icon={CheckCheck} title="Nothing needs attention" actions={toRuns}>
            <p>Every run that failed has been put right or dismissed.</p>
          </Empty>
        )
      }
    </Loaded>
  );
}
