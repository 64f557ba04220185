// Text to take to another system's pages.

import { CopyButton } from "./controls";

interface ToCopyProps {
  text: string;
  label: string;
  /** Nobody needs to read all of it, so it gets one line. */
  isLong?: boolean;
}

export function ToCopy({ text, label, isLong }: ToCopyProps) {
  return (
    <div className="to-copy well inline">
      <code className={isLong ? "clip grow" : "grow"}>{text}</code>
      <CopyButton text={() => text} label={label} />
    </div>
  );
}
