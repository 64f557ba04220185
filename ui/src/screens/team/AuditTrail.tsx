// Who did what, newest first.

import { Link } from "@tanstack/react-router";
import { ScrollText } from "lucide-react";
import type { AuditEntry } from "../../bindings";
import { Empty, TimeCell } from "../../components";
import { LiveList } from "../../components/list";
import { usePages } from "../../engine";

export function AuditTrail() {
  const entries = usePages("auditTrail");
  return (
    <LiveList
      pages={entries}
      className="audit"
      keyOf={(entry) => entry.id}
      head={["Who", "What", ["When", "end"]]}
      empty={
        <Empty icon={ScrollText} title="Nobody has changed anything yet">
          <p>Reruns, reviews, new versions and changed settings are listed here.</p>
        </Empty>
      }
    >
      {(entry) => (
        <>
          <strong className="clip">{entry.by}</strong>
          <What {...entry} />
          <TimeCell className="end soft" at={entry.at} />
        </>
      )}
    </LiveList>
  );
}

function What({ what, run, job, workflow }: AuditEntry) {
  const id = run ?? job ?? workflow;
  if (!id) return <span className="clip">{what}</span>;
  return (
    <Link to={run ? "/runs/$id" : job ? "/jobs/$id" : "/workflows/$id"} params={{ id }} className="clip" data-row>
      {what}
    </Link>
  );
}
