// Text to take to Shopify's pages, which the window cannot open itself.

import { CopyButton } from "../../components";

export function ToCopy({ text, label }: { text: string; label: string }) {
  return (
    <div className="to-copy well inline">
      <code className="grow">{text}</code>
      <CopyButton text={() => text} label={label} />
    </div>
  );
}
