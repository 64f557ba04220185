// Stands in for a screen that could not be drawn.

import type { ErrorComponentProps } from "@tanstack/react-router";
import { CircleAlert } from "lucide-react";
import { Button, Empty } from "../components";
import { asProblem } from "../engine";

export function Crash({ error }: ErrorComponentProps) {
  const reload = <Button onClick={() => location.reload()}>Reload the window</Button>;
  return (
    <Empty icon={CircleAlert} title="This screen could not be drawn" actions={reload}>
      <p>Your workflows are still running.</p>
      <code>{asProblem(error).detail}</code>
    </Empty>
  );
}
