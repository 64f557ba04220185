// The way that a run took, on the canvas of its version of the workflow.

import { usePrefetchQuery, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import type { MouseEvent } from "react";
import type { Run } from "../../bindings";
import { Loaded } from "../../components";
import { asking } from "../../engine";
import { Canvas } from "./canvas/Canvas";
import { Flow } from "./canvas/Flow";
import { read } from "./file/json";
import type { WorkflowFile } from "./file/tree";
import { kindsQuery } from "./queries";

export function RunPath({ run }: { run: Run }) {
  const navigate = useNavigate();
  usePrefetchQuery(kindsQuery);
  const query = useQuery({ ...asking("runPath", run.id), select: withFile });
  function openEditor(event: MouseEvent) {
    const card = (event.target as Element).closest<HTMLElement>("[data-row]");
    if (card)
      void navigate({ to: "/workflows/$id", params: { id: run.workflow }, search: { step: card.dataset.step } });
  }
  return (
    <Loaded query={query}>
      {({ file, trigger, steps, path }) => (
        <div className="run-path card">
          <Canvas onClick={openEditor}>
            <Flow file={file} trigger={trigger} notes={steps} path={path} />
          </Canvas>
        </div>
      )}
    </Loaded>
  );
}

function withFile<T extends { file: string }>({ file, ...rest }: T) {
  return { ...rest, file: read(file) as WorkflowFile };
}
