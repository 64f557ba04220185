// Beside a field that a service lists for: that it is being asked, and the way to ask again.

import { LoaderCircle, RotateCw } from "lucide-react";
import { Button } from "../../../../components";
import type { Listed } from "./listed";

export function AskAgain({ listed, label }: { listed: Listed; label: string }) {
  if (listed.isAsking) return <LoaderCircle className="list-state spin faint" aria-label="Asking for the list" />;
  if (!listed.askAgain) return null;
  return (
    <Button
      look="quiet"
      className="list-state"
      icon={RotateCw}
      aria-label={`${label}: ask for the list again`}
      onClick={listed.askAgain}
    />
  );
}

export function WhyNoList({ listed: { options, problem } }: { listed: Listed }) {
  const why = problem ?? (options?.length === 0 && "There is nothing to choose from yet.");
  if (!why) return null;
  return (
    <p className="small soft" role="status">
      {why}
    </p>
  );
}
