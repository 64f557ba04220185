// The languages that are too large to load with the editor. Until one is there, its field is plain text.

import { type ComponentType, lazy, Suspense } from "react";

function plainUntilLoaded<Props extends { value: string }>(load: () => Promise<ComponentType<Props>>) {
  const Language = lazy(async () => ({ default: await load() }));
  return (props: Props) => (
    <Suspense fallback={<pre className="code waiting">{props.value}</pre>}>
      <Language {...props} />
    </Suspense>
  );
}

export const ScriptCode = plainUntilLoaded(async () => (await import("./ScriptCode")).ScriptCode);
export const GraphqlCode = plainUntilLoaded(async () => (await import("./GraphqlCode")).GraphqlCode);
