// "Needs review": the writes that may or may not have happened.

import { useNavigate, useSearch } from "@tanstack/react-router";
import { CheckCheck } from "lucide-react";
import type { Review } from "../../bindings";
import { Empty, RunLink, Screen, Segments, StateIcon, Tag, TimeCell, useDialog } from "../../components";
import { LiveList } from "../../components/list";
import { usePages } from "../../engine";
import { ReviewDialog } from "./ReviewDialog";
import { answerWords, stepName } from "./words";
import "./reviews.css";

export function ReviewsScreen() {
  const { answered = false } = useSearch({ from: "/reviews" });
  const navigate = useNavigate({ from: "/reviews" });
  const reviews = usePages("reviews", { answered, run: null });
  const dialog = useDialog((review: Review) => <ReviewDialog review={review} />);
  return (
    <Screen
      title="Needs review"
      actions={
        <Segments
          label="Show"
          value={answered ? "answered" : "open"}
          options={{ open: "Open", answered: "Answered" }}
          onChange={(shown) => void navigate({ search: { answered: shown === "answered" } })}
        />
      }
    >
      {!answered && !!reviews.data?.length && (
        <p className="toolbar soft">
          These steps may or may not have gone through. Reprise sends none again while that could do it twice.
        </p>
      )}
      <LiveList
        key={String(answered)}
        pages={reviews}
        className="reviews"
        keyOf={(review) => review.id}
        head={[
          "",
          "About",
          "Step",
          ["Workflow", "when-wide"],
          answered ? "Answer" : "Why it is in doubt",
          [answered ? "Answered" : "Sent", "end"],
        ]}
        empty={
          <Empty icon={CheckCheck} title={answered ? "Nothing has been answered yet" : "Nothing needs review"}>
            <p>When Reprise cannot tell whether a step went through, it asks here rather than risk doing it twice.</p>
          </Empty>
        }
      >
        {(review) => {
          const { answer, subject } = review;
          const words = answer ? answerWords(answer) : review.error;
          return (
            <>
              <StateIcon state={!answer ? "uncertain" : answer.outcome === "happened" ? "completed" : "not_done"} />
              {answer ? (
                <RunLink id={review.run} className="clip" data-row>
                  {subject}
                </RunLink>
              ) : (
                <button
                  type="button"
                  className="clip"
                  data-row
                  aria-haspopup="dialog"
                  onClick={() => dialog.open(review)}
                >
                  {subject}
                </button>
              )}
              <span className="clip">{stepName(review)}</span>
              <span className="clip soft when-wide">{review.workflow_name}</span>
              <span className="inline">
                {review.dismissal && !answer && <Tag>Dismissed</Tag>}
                <span className="clip soft">{(!answer && review.dismissal?.text) || words}</span>
              </span>
              <TimeCell className="end soft" at={answer?.at ?? review.sent_at} />
            </>
          );
        }}
      </LiveList>
      {dialog.shown}
    </Screen>
  );
}
