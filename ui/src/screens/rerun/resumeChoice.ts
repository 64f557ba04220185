// Turns the boxes of the Resume dialog into what the engine is asked for.

import type { FailedWork, Resume } from "../../bindings";

export function placeKey({ place }: FailedWork): string {
  return JSON.stringify([place.step, place.item]);
}

export function byStep(failed: FailedWork[]): [string, FailedWork[]][] {
  const steps = new Set(failed.map(({ place }) => place.step));
  return [...steps].map((step) => [step, failed.filter(({ place }) => place.step === step)]);
}

/** A step with nothing left out is named whole, which takes in its failures beyond those that were listed. */
export function choice(failed: FailedWork[], leftOut: ReadonlySet<string>): Pick<Resume, "steps" | "items"> {
  const isOn = (work: FailedWork) => !leftOut.has(placeKey(work));
  if (failed.every(isOn)) return { steps: null, items: null };
  const steps = byStep(failed).flatMap(([step, work]) => (work.every(isOn) ? [step] : []));
  return {
    steps,
    items: failed.filter((work) => isOn(work) && !steps.includes(work.place.step)).map((work) => work.place),
  };
}
