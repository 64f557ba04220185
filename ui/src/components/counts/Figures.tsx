// A few large numbers side by side, each with what it counts.

import { type State, StateIcon } from "../status";
import "./Figures.css";

export function Figures({ parts }: { parts: [State, number, string][] }) {
  return (
    <ul className="split card">
      {parts.map(([state, number, words]) => (
        <li key={words}>
          <span className="headline figures">{number.toLocaleString()}</span>{" "}
          <span className="inline soft">
            <span aria-hidden className="inline">
              <StateIcon state={state} />
            </span>
            {words}
          </span>
        </li>
      ))}
    </ul>
  );
}
