// On a run's page: its writes that may or may not have happened, and who answered for them.

import type { NextMove, Review } from "../../bindings";
import { Button, Notice, Time, useDialog } from "../../components";
import { firstPage, OPEN_REVIEWS, useAsking, useMay } from "../../engine";
import { answerWords, stepName } from "./words";
import { ReviewDialog } from "./ReviewDialog";

const SHOWN = 3;

export function RunReviews({ run, nextMove }: { run: string; nextMove: NextMove | null }) {
  const dialog = useDialog((review: Review) => <ReviewDialog review={review} />);
  const mayCorrect = useMay("support");
  const open = useReviews(run, false);
  const answered = useReviews(run, true);
  return (
    <>
      {open?.items.map((review, index) => (
        <Notice
          key={review.id}
          tone="doubt"
          actions={
            <Button
              look={nextMove === "review" && index === 0 ? "primary" : undefined}
              onClick={() => dialog.open(review)}
            >
              Review
            </Button>
          }
        >
          <p>
            <strong>{stepName(review)}</strong>{" "}
            {nextMove === "resume"
              ? "may have gone through. Resume does not have to wait for its review."
              : "needs review: only you can tell whether it happened."}
          </p>
        </Notice>
      ))}
      {open?.next && <p className="small faint">More of this run's steps are waiting under Needs attention.</p>}
      {answered?.items.map(
        (review) =>
          review.answer?.by && (
            <Notice
              key={review.id}
              actions={
                review.can_correct &&
                mayCorrect && (
                  <Button look="quiet" onClick={() => dialog.open(review)}>
                    Correct the answer
                  </Button>
                )
              }
            >
              <p>
                <strong>{stepName(review)}</strong> was reviewed{review.can_correct ? "" : " earlier"}.{" "}
                {answerWords(review.answer)} · <Time at={review.answer.at} />
              </p>
            </Notice>
          ),
      )}
      {dialog.shown}
    </>
  );
}

function useReviews(run: string, answered: boolean) {
  return useAsking("reviews", { ...OPEN_REVIEWS, answered, run }, firstPage(SHOWN)).data;
}
