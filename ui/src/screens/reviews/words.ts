// A review and its answer in a few words.

import type { Answer, Review, ReviewOutcome } from "../../bindings";
import { itemName, someOf } from "../../lib/format";

export const OUTCOMES: Record<ReviewOutcome, string> = { happened: "It happened", did_not_happen: "It did not happen" };

export function stepName({ title, item }: Pick<Review, "title" | "item">): string {
  return item.length ? `${title} · ${itemName(item)}` : title;
}

export function answerWords({ outcome, evidence, by }: Answer): string {
  const record = evidence ? ` (record ${evidence})` : "";
  return `${OUTCOMES[outcome]}${record} · ${by ? `answered by ${by}` : "settled by Reprise"}`;
}

const SUBJECTS_NAMED = 4;

export function subjectsOf(reviews: { subject: string }[]): string {
  const subjects = reviews.map(({ subject }) => subject);
  return someOf(subjects, SUBJECTS_NAMED);
}
