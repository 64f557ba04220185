// Gives all the ticked reviews the same answer.

import { useQuery } from "@tanstack/react-query";
import { commands, type Review, type ReviewFilter, type ReviewOutcome } from "../../bindings";
import { CaptionedList, Loaded, Notice } from "../../components";
import type { Choice } from "../../components/list";
import { askedOnce } from "../../engine";
import { AnswersDialog } from "./AnswersDialog";
import { subjectsOf } from "./words";

/** The engine takes no more answers at once. */
const MOST = 10_000;
const PAGE_SIZE = 500;

export async function allReviews(filter: ReviewFilter): Promise<Review[]> {
  const reviews: Review[] = [];
  let cursor: string | null = null;
  do {
    const page = await commands.reviews(filter, { limit: PAGE_SIZE, cursor });
    reviews.push(...page.items);
    cursor = page.next;
  } while (cursor !== null && reviews.length < MOST);
  return reviews;
}

interface ChosenDialogProps {
  filter: ReviewFilter;
  choice: Choice;
  outcome: ReviewOutcome;
}

export function ChosenDialog({ filter, choice, outcome }: ChosenDialogProps) {
  // Read once, so that a review that comes while the dialog is open is not answered unseen.
  const query = useQuery({
    queryKey: ["chosen reviews", filter],
    queryFn: async () => (await allReviews(filter)).filter(({ id }) => choice.has(id)),
    ...askedOnce,
  });
  const happened = outcome === "happened";
  return (
    <AnswersDialog
      title={happened ? "Did they all happen?" : "Did none of them happen?"}
      description={
        happened
          ? "They count as done, and are not sent again. Any that the other side lacks stays missing there."
          : "They are sent again. Any that the other side has after all is then there twice."
      }
      answers={query.data?.map(({ id }) => ({ review: id, outcome, evidence: null })) ?? []}
      onAnswered={choice.clear}
    >
      <Loaded query={query}>{(reviews) => <BySteps reviews={reviews} />}</Loaded>
    </AnswersDialog>
  );
}

function BySteps({ reviews }: { reviews: Review[] }) {
  if (reviews.length === 0) return <Notice>They have all been answered meanwhile.</Notice>;
  const stepOf = ({ title, workflow_name }: Review) => `${title} · ${workflow_name}`;
  return (
    <CaptionedList caption={reviews.length >= MOST ? `The first ${MOST.toLocaleString()}` : "Your answer is for"}>
      {[...new Set(reviews.map(stepOf))].map((step) => {
        const its = reviews.filter((review) => stepOf(review) === step);
        return (
          <li key={step} className="line">
            <span className="grow two-lines">
              <strong>
                {its.length.toLocaleString()} × {step}
              </strong>
              <span className="small faint">{subjectsOf(its)}</span>
            </span>
          </li>
        );
      })}
    </CaptionedList>
  );
}
