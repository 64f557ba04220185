// A preview of the draft: the path that an event takes, and what each write would send.

import { Eye } from "lucide-react";
import type { Finding, PreviewRow } from "../../../bindings";
import { Button, ExhibitView, Notice, Refusal, StateIcon } from "../../../components";
import { count, itemName } from "../../../lib/format";
import { FindingList } from "../FindingList";
import { Remark } from "../forms/findings";
import { PASTED, type Workbench } from "../workbench";
import { EventChoice } from "./EventChoice";
import { Panel } from "./Panel";

/** Only so many of the writes are opened at first. */
const MOST_OPEN = 5;

interface PreviewPanelProps {
  bench: Workbench;
  onShow: (finding: Finding) => void;
  onClose: () => void;
}

export function PreviewPanel({ bench, onShow, onClose }: PreviewPanelProps) {
  const { examples, preview, checkup, file } = bench;
  const errors = checkup?.findings.filter(({ severity }) => severity === "error") ?? [];
  const choose: typeof examples.choose = (example) => {
    examples.choose(example);
    if (example.subject !== PASTED.subject) preview.mutate(example);
  };
  const result = preview.data;
  const writes = result?.rows.filter(({ row, sent }) => row.reason === "preview" && sent) ?? [];
  return (
    <Panel label="Preview" onClose={onClose}>
      <div className="panel-body stack">
        <EventChoice examples={{ ...examples, choose }} />
        <div className="inline">
          <Button
            icon={Eye}
            busy={preview.isPending}
            onClick={() => examples.chosen && preview.mutate(examples.chosen)}
          >
            Preview again
          </Button>
          <span className="small faint">It reads for real, and changes nothing.</span>
        </div>
        {preview.error && errors.length > 0 ? (
          <FindingList heading="Put this right first" file={file} findings={errors} onShow={onShow} />
        ) : (
          <Refusal error={preview.error} />
        )}
        {result && (
          <>
            <Notice tone={result.run.failure ? "bad" : "good"}>
              {result.run.failure
                ? `This run would fail. ${result.run.failure.message}`
                : outcome(writes.length, result.rows.some(isUntold))}
            </Notice>
            <div className="divided card preview-rows">
              {result.rows.map((it) => (
                <Row key={it.row.position} {...it} isOpen={writes.slice(0, MOST_OPEN).includes(it)} />
              ))}
            </div>
            {result.rows_left_out > 0 && <p className="small faint">And {count(result.rows_left_out, "more step")}.</p>}
          </>
        )}
      </div>
    </Panel>
  );
}

/** A step that goes by a result which only a real run has. */
function isUntold({ row, sent }: PreviewRow): boolean {
  return row.reason === "preview" && !sent && row.kind !== "wait";
}

function outcome(writes: number, isPartial: boolean): string {
  if (writes === 0 && !isPartial) return "Nothing would be sent or changed.";
  const rest = isPartial ? " Some steps go by a result that only a real run has." : "";
  return `${count(writes, "step")} would send or change something.${rest}`;
}

function Row({ row, sent, isOpen }: PreviewRow & { isOpen: boolean }) {
  const isHeldBack = row.reason === "preview";
  return (
    <details open={isOpen || row.status === "failed" || row.undefined.length > 0}>
      <summary className="line">
        {isHeldBack ? <Eye className="toned" data-tone="busy" /> : <StateIcon state={row.status} />}
        <span className="grow two-lines">
          <strong className="clip">
            {row.title} <span className="small faint">{itemName(row.item)}</span>
          </strong>
          <span className="small soft">{row.summary}</span>
        </span>
      </summary>
      {(sent ?? row.error ?? row.undefined[0]) && (
        <div className="stack tight">
          {row.error && <Remark severity="error">{row.error}</Remark>}
          {row.undefined.length > 0 && (
            <Remark severity="advice">Blank in this preview: {row.undefined.join(", ")}</Remark>
          )}
          {sent && <ExhibitView title={isHeldBack ? "Would send" : "Sent"} exhibit={sent} />}
        </div>
      )}
    </details>
  );
}
