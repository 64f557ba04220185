// A bar that fills, part by part.

import type { Tone } from "../status";
import "./Meter.css";

export function Meter({ label, total, parts }: { label: string; total: number; parts: [Tone, number][] }) {
  const filled = parts.reduce((sum, [, number]) => sum + number, 0);
  return (
    <div className="progress" role="progressbar" aria-label={label} aria-valuemax={total} aria-valuenow={filled}>
      {parts.map(([tone, number], index) => (
        <span key={index} data-tone={tone} style={{ width: `${(number / (total || 1)) * 100}%` }} />
      ))}
    </div>
  );
}
