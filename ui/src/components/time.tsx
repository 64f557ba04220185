// Local times, with the exact UTC on hover.

import type { ComponentProps } from "react";
import { clock, duration, moment, momentInSentence, utc } from "../lib/format";
import { useNow } from "../lib/hooks";

export function Time({ at, clockOnly, inSentence }: { at: string; clockOnly?: boolean; inSentence?: boolean }) {
  return (
    <time className="figures" dateTime={at} title={utc(at)}>
      {clockOnly ? clock(at) : inSentence ? momentInSentence(at) : moment(at)}
    </time>
  );
}

/** A time that stands by itself, as in a column. */
export function TimeCell({ className, ...time }: ComponentProps<typeof Time> & { className?: string }) {
  return <span className={className} children={<Time {...time} />} />;
}

/** "in 8 s", ticking. */
export function Countdown({ to }: { to: string }) {
  const seconds = Math.ceil((Date.parse(to) - useNow()) / 1000);
  return (
    <time className="figures" dateTime={to} title={utc(to)}>
      {seconds > 0 ? `in ${duration(seconds * 1000)}` : "now"}
    </time>
  );
}
