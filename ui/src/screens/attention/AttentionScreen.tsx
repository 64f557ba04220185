// The first screen: outages, reviews, and the failures that nobody has put right, by cause.

import { CheckCheck } from "lucide-react";
import type { Attention } from "../../bindings";
import { ButtonLink, Empty, Loaded, Screen, Sheet } from "../../components";
import { ALL_RUNS, firstPage, useAsking, useFailingFeeds } from "../../engine";
import { count } from "../../lib/format";
import { FailingFeed } from "../connections/Feeds";
import { PrivacyRequests } from "../privacy/PrivacyRequests";
import { ReviewGroups } from "../reviews/ReviewGroups";
import { FirstSteps } from "../runs/FirstSteps";
import { AttentionTabs } from "./AttentionTabs";
import { CauseCard } from "./CauseCard";
import { OutageCard } from "./OutageCard";
import { Stopped } from "./Stopped";
import "./attention.css";

export function AttentionScreen() {
  const query = useAsking("attention");
  const failing = useFailingFeeds();
  return (
    <Screen title="Needs attention" beside={<AttentionTabs shown="all" />}>
      <Loaded query={query}>
        {(attention) =>
          isClear(attention) && failing.length === 0 ? (
            <AllClear />
          ) : (
            <Sheet>
              {failing.map((feed) => (
                <FailingFeed key={feed.shop} feed={feed} />
              ))}
              <Failures {...attention} />
              <PrivacyRequests needingAttention />
            </Sheet>
          )
        }
      </Loaded>
    </Screen>
  );
}

function isClear({ total, open_reviews, privacy_requests, outages = [], stopped = [] }: Attention): boolean {
  return total + open_reviews + privacy_requests + outages.length + stopped.length === 0;
}

function Failures({ total, open_reviews, causes, outages = [], stopped = [] }: Attention) {
  const unlisted = total - causes.reduce((sum, cause) => sum + cause.counts.total, 0);
  // By their first failure, so that a card stays where it is while more failures arrive.
  const ordered = causes.toSorted((a, b) => Date.parse(b.first_at) - Date.parse(a.first_at));
  const apart = ordered.filter(({ outage }) => !outages.some(({ id }) => id === outage));
  const failedApart = apart.reduce((sum, cause) => sum + cause.counts.total, unlisted);
  return (
    <>
      {outages.map((outage) => (
        <OutageCard key={outage.id} outage={outage} causes={ordered.filter((cause) => cause.outage === outage.id)} />
      ))}
      {stopped.map((workflow) => (
        <Stopped key={workflow.id} workflow={workflow} />
      ))}
      {open_reviews > 0 && (
        <ReviewGroups
          open={open_reviews}
          holdNothingUp={total > 0 && causes.every(({ counts }) => counts.needs_review === 0)}
        />
      )}
      {apart.length > 0 && (
        <>
          <h2 className="headline">
            {count(failedApart, outages.length ? "other failed event" : "failed event")}, {count(apart.length, "cause")}
          </h2>
          <ul className="stack tight">
            {apart.map((cause) => (
              <CauseCard key={cause.id} cause={cause} />
            ))}
          </ul>
        </>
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
