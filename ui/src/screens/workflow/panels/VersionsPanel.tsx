// Every version, what each one changed, and the way back to it.

import { useQuery } from "@tanstack/react-query";
import { BookOpen, History, ListChecks } from "lucide-react";
import { useState } from "react";
import { Button, ButtonLink, DialogButton, Loaded, Select, Tag, Time } from "../../../components";
import { useAsking } from "../../../engine";
import { Differences } from "../Differences";
import { versionQuery } from "../queries";
import type { Workbench } from "../workbench";
import { Panel } from "./Panel";
import { VersionDialog } from "./VersionDialog";

interface VersionsPanelProps {
  bench: Workbench;
  onRestore: (file: string, version: number) => void;
  onClose: () => void;
}

export function VersionsPanel({ bench, onRestore, onClose }: VersionsPanelProps) {
  const { id, version: latest } = bench.editing.card;
  const query = useAsking("workflowVersions", id);
  const [open = latest, setOpen] = useState<number>();
  return (
    <Panel label="Versions" onClose={onClose}>
      <div className="panel-body stack">
        <Loaded query={query}>
          {({ items }) => (
            <ol className="divided card versions">
              {items.map(({ version, author, published_at }) => (
                <li key={version}>
                  <button
                    type="button"
                    className="line"
                    aria-expanded={version === open}
                    onClick={() => setOpen(version)}
                  >
                    <span className="grow two-lines">
                      <strong>Version {version}</strong>
                      <span className="clip small faint">
                        <Time at={published_at} /> · {author ?? "from a file"}
                      </span>
                    </span>
                    {version === latest && <Tag tone="good">In use</Tag>}
                  </button>
                  {version === open && <Version id={id} version={version} latest={latest} onRestore={onRestore} />}
                </li>
              ))}
            </ol>
          )}
        </Loaded>
      </div>
    </Panel>
  );
}

type VersionProps = Pick<VersionsPanelProps, "onRestore"> & { id: string; version: number; latest: number };

function Version({ id, version, latest, onRestore }: VersionProps) {
  const [other, setOther] = useState(version > 1 ? version - 1 : latest);
  const [own, others] = [useQuery(versionQuery(id, version)).data, useQuery(versionQuery(id, other)).data];
  const choices = Array.from({ length: latest }, (_, index) => index + 1).filter((it) => it !== version);
  const words = (it: number) => (it < version ? `Changes since version ${it}` : `Changes up to version ${it}`);
  return (
    <div className="stack tight">
      <div className="inline wrap">
        <ButtonLink to="/workflows/$id/versions/$version" params={{ id, version: `${version}` }}>
          <ListChecks />
          What it did
        </ButtonLink>
        <DialogButton icon={BookOpen} dialog={<VersionDialog id={id} version={version} />}>
          Read it
        </DialogButton>
        {version !== latest && (
          <Button icon={History} disabled={!own} onClick={() => own && onRestore(own, version)}>
            Restore as a draft
          </Button>
        )}
      </div>
      {choices.length === 0 ? (
        <p className="soft">This is the first version.</p>
      ) : (
        <Select
          aria-label="Compare with"
          value={`${other}`}
          options={Object.fromEntries(choices.map((it) => [it, words(it)]))}
          onChange={(it) => setOther(Number(it))}
        />
      )}
      {own && others && other !== version && (
        <Differences before={other < version ? others : own} after={other < version ? own : others} />
      )}
    </div>
  );
}
