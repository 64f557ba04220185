// Settles one step's reviews by the other side's own list of what it has.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ListMatch, ReviewFilter, ReviewOutcome, ReviewRemark } from "../../bindings";
import { Checkbox, Field, Figures, Refusal } from "../../components";
import { askingOnce } from "../../engine";
import { count } from "../../lib/format";
import { useSettled } from "../../lib/hooks";
import { AnswersDialog, Remarks } from "./AnswersDialog";
import { subjectsOf } from "./words";

export function PasteDialog({ title, filter }: { title: string; filter: ReviewFilter }) {
  const [typed, setTyped] = useState("");
  const text = useSettled(typed);
  // The promise holds for the one list that it was given for.
  const [wholeList, setWholeList] = useState<string>();
  const query = useQuery({ ...askingOnce("matchReviews", { text, filter }), enabled: text.trim() !== "" });
  const match = query.data;
  const isWhole = wholeList === typed;
  const answer = (remarks: ReviewRemark[], outcome: ReviewOutcome) =>
    remarks.map(({ review }) => ({ review, outcome, evidence: null }));
  const answers =
    match && text === typed
      ? [...answer(match.listed, "happened"), ...answer(isWhole ? match.missing : [], "did_not_happen")]
      : [];
  return (
    <AnswersDialog
      title={`Settle “${title}” by a list`}
      description="Paste the other side's own list of what it has. Nothing is answered until you confirm."
      answers={answers}
    >
      <Field
        label="The list"
        hint="Order numbers or ids: one on each line, with commas between them, or a whole table."
      >
        <textarea
          className="input"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
      <Refusal error={query.error} />
      {match && <Verdict match={match} isWhole={isWhole} onWhole={(on) => setWholeList(on ? typed : undefined)} />}
    </AnswersDialog>
  );
}

interface VerdictProps {
  match: ListMatch;
  isWhole: boolean;
  onWhole: (isWhole: boolean) => void;
}

function Verdict({ match: { listed, missing, unclear, other_entries }, isWhole, onWhole }: VerdictProps) {
  return (
    <div className="stack tight">
      <Figures
        parts={[
          ["completed", listed.length, "listed: happened"],
          ["not_executed", missing.length, "missing from it"],
          ["uncertain", unclear.length, "unclear: left open"],
        ]}
      />
      {missing.length > 0 && (
        <div className="well review-whole field">
          <Checkbox checked={isWhole} onChange={onWhole}>
            <strong>
              The list is whole and up to date, so the {missing.length.toLocaleString()} missing did not happen
            </strong>
          </Checkbox>
          <span className="small soft">
            {isWhole
              ? "They are sent again. Any that the other side has after all is then there twice."
              : "Without this tick, they stay open."}
          </span>
          <span className="small faint">Missing: {subjectsOf(missing)}</span>
        </div>
      )}
      {listed.length > 0 && <p className="small faint">Listed: {subjectsOf(listed)}</p>}
      {other_entries > 0 && (
        <p className="small faint">
          {count(other_entries, "entry of the list is", "entries of the list are")} about no open review.
        </p>
      )}
      <Remarks caption="Unclear" remarks={unclear} />
    </div>
  );
}
