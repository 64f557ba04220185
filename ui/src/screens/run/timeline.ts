// Places a run's tries and waits on one axis, on which long idle stretches are folded short.

import type { StepRow, Try } from "../../bindings";
import type { Tone } from "../../components";

/** Longer than any wait that retry settings give, so that their doubling stays visible. */
const LONGEST_UNFOLDED_MS = 45_000;
const FOLD_SHARE = 0.1;
const ALL_FOLDS_SHARE = 0.4;

export interface Span {
  from: number;
  to: number;
}

export interface Bar extends Span {
  /** A try is work. The rest of a step's time is spent waiting, for the next try or for the steps inside it. */
  kind: "try" | "step";
  tone: Tone;
}

export interface Scale extends Span {
  /** Where a time lies on the axis, from 0 to 1. */
  at: (time: number) => number;
  folds: Span[];
}

type Timed = Pick<StepRow, "status" | "started_at" | "ended_at"> & {
  tries: Pick<Try, "started_at" | "ended_at" | "class">[];
};

export function bars(row: Timed, now: number): Bar[] {
  if (!row.started_at || row.status === "skipped" || row.status === "carried_over") return [];
  const span = (started: string, ended: string | null) => {
    const from = Date.parse(started);
    return { from, to: Math.max(from, ended ? Date.parse(ended) : now) };
  };
  const outcome = row.status === "failed" ? "bad" : row.status === "succeeded" ? "good" : "busy";
  return [
    { ...span(row.started_at, row.ended_at), kind: "step", tone: row.tries.length ? "plain" : outcome },
    ...row.tries.map((made): Bar => ({
      ...span(made.started_at, made.ended_at),
      kind: "try",
      tone: !made.ended_at ? "busy" : made.class === "unknown" ? "doubt" : made.class ? "bad" : "good",
    })),
  ];
}

export function scale(all: Bar[]): Scale {
  const busy = all
    .flatMap((bar) => (bar.kind === "try" ? [bar] : [bar.from, bar.to].map((time) => ({ from: time, to: time }))))
    .sort((one, other) => one.from - other.from);
  const from = busy[0]?.from ?? 0;
  const folds: Span[] = [];
  let to = from;
  for (const span of busy) {
    if (span.from - to > LONGEST_UNFOLDED_MS) folds.push({ from: to, to: span.from });
    to = Math.max(to, span.to);
  }

  const unfolded = folds.reduce((left, fold) => left - (fold.to - fold.from), to - from);
  const foldShare = unfolded ? Math.min(FOLD_SHARE, ALL_FOLDS_SHARE / folds.length) : 1 / (folds.length || 1);
  const sharePerMs = unfolded ? (1 - foldShare * folds.length) / unfolded : 0;
  function at(time: number): number {
    let position = (time - from) * sharePerMs;
    for (const fold of folds) {
      const length = fold.to - fold.from;
      const passed = Math.min(Math.max(time - fold.from, 0), length);
      position += (passed / length) * foldShare - passed * sharePerMs;
    }
    return position;
  }
  return { from, to, folds, at };
}
