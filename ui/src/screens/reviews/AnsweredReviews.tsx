// The reviews that have been answered, and by whom.

import { CheckCheck } from "lucide-react";
import type { ReviewFilter } from "../../bindings";
import { Empty, RunLink, StateIcon, TimeCell } from "../../components";
import { LiveList } from "../../components/list";
import { usePages } from "../../engine";
import { answerWords, stepName } from "./words";

export function AnsweredReviews({ filter }: { filter: ReviewFilter }) {
  const reviews = usePages("reviews", filter);
  return (
    <LiveList
      pages={reviews}
      isSearch
      className="reviews"
      keyOf={(review) => review.id}
      head={["", "About", "Step", ["Workflow", "when-wide"], "Answer", ["Answered", "end"]]}
      empty={
        <Empty icon={CheckCheck} title={filter.q ? "No answer matches" : "Nothing has been answered yet"}>
          <p>Each answer is kept here, and can be corrected on its run's page.</p>
        </Empty>
      }
    >
      {({ answer, ...review }) => (
        <>
          <StateIcon state={answer?.outcome === "happened" ? "completed" : "not_done"} />
          <RunLink id={review.run} className="clip" data-row>
            {review.subject}
          </RunLink>
          <span className="clip">{stepName(review)}</span>
          <span className="clip soft when-wide">{review.workflow_name}</span>
          <span className="clip soft">{answer && answerWords(answer)}</span>
          <TimeCell className="end soft" at={answer?.at ?? review.sent_at} />
        </>
      )}
    </LiveList>
  );
}
