// A short table. `LiveList` is for lists of any length.

import type { ReactNode } from "react";

export function Table({ columns, children }: { columns: string[]; children: ReactNode }) {
  return (
    <table className="table">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} className="caption" children={column} />
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
