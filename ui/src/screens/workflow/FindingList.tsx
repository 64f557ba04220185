// Problems or advice from all over a workflow. Each leads to its field.

import { ChevronRight } from "lucide-react";
import type { Finding } from "../../bindings";
import { count } from "../../lib/format";
import { Flag } from "./canvas/Flow";
import { everyStep, titleOf, type WorkflowFile } from "./file/tree";
import { isBlank } from "./forms/form";

const MOST_SHOWN = 30;

interface FindingListProps {
  heading: string;
  file: WorkflowFile;
  findings: Finding[];
  onShow: (finding: Finding) => void;
}

export function FindingList({ heading, file, findings, onShow }: FindingListProps) {
  if (findings.length === 0) return null;
  const blanksOf = (step: string | null) => findings.filter((finding) => finding.step === step && isBlank(finding));
  // A step's blank fields are one line.
  const lines = findings.filter((finding) => !isBlank(finding) || blanksOf(finding.step)[0] === finding);
  const words = (finding: Finding) =>
    isBlank(finding)
      ? `${count(blanksOf(finding.step).length, "field is", "fields are")} still empty.`
      : finding.message;
  const titles = new Map(everyStep(file).map(({ step }) => [step.id, titleOf(step)]));
  return (
    <section className="stack tight">
      <h3>{heading}</h3>
      <div className="card divided finding-list">
        {lines.slice(0, MOST_SHOWN).map((finding, index) => (
          <button key={index} type="button" className="line" onClick={() => onShow(finding)}>
            <Flag severity={finding.severity} />
            <span className="grow two-lines">
              <strong className="clip">{titles.get(finding.step ?? "") ?? "Trigger and settings"}</strong>
              <span className="small soft">{words(finding)}</span>
            </span>
            <ChevronRight className="faint" />
          </button>
        ))}
      </div>
      {lines.length > MOST_SHOWN && <p className="small faint">And {lines.length - MOST_SHOWN} more.</p>}
    </section>
  );
}
