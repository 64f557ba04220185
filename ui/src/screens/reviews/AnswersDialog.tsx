// The last word before many reviews are answered, and what came of it.

import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { commands, type ReviewAnswer, type ReviewRemark, type ReviewsAnswered } from "../../bindings";
import { CaptionedList, Checkbox, Dialog, useClose } from "../../components";
import { count } from "../../lib/format";

const REMARKS_SHOWN = 50;

interface AnswersDialogProps {
  title: string;
  description: string;
  answers: ReviewAnswer[];
  onAnswered?: () => void;
  children: ReactNode;
}

export function AnswersDialog({ answers, onAnswered, ...dialog }: AnswersDialogProps) {
  const navigate = useNavigate();
  const close = useClose();
  const [resume, setResume] = useState(true);
  const goOn = ({ job }: ReviewsAnswered) => (job ? navigate({ to: "/jobs/$id", params: { id: job.id } }) : close());
  const answer = useMutation({
    mutationFn: () => commands.answerReviews({ answers, by: null, resume }),
    onSuccess(outcome) {
      onAnswered?.();
      return outcome.refused.length === 0 && goOn(outcome);
    },
  });
  const outcome = answer.data;
  if (outcome?.refused.length) {
    return (
      <Dialog
        title={`${count(outcome.answered, "answer is", "answers are")} saved`}
        description={`${count(outcome.refused.length, "review")} could not be answered.`}
        action={outcome.job ? "Open the job" : undefined}
        onSubmit={() => void goOn(outcome)}
      >
        <Remarks caption="Not answered" remarks={outcome.refused} />
      </Dialog>
    );
  }
  return (
    <Dialog
      {...dialog}
      action={answers.length ? `Answer ${count(answers.length, "review")}` : "Answer"}
      disabled={answers.length === 0}
      mutation={answer}
      aside={
        <Checkbox checked={resume} onChange={setResume}>
          Resume their runs as well
        </Checkbox>
      }
    />
  );
}

export function Remarks({ caption, remarks }: { caption: string; remarks: ReviewRemark[] }) {
  return (
    <CaptionedList caption={remarks.length > REMARKS_SHOWN ? `${caption}: the first ${REMARKS_SHOWN}` : caption}>
      {remarks.slice(0, REMARKS_SHOWN).map(({ review, subject, remark }) => (
        <li key={review} className="line">
          <strong className="figures">{subject}</strong>
          <span className="grow soft">{remark}</span>
        </li>
      ))}
    </CaptionedList>
  );
}
