// The choice among past and sample events.

import { Select } from "../../../components";
import { moment } from "../../../lib/format";
import type { Examples } from "./form";

export function ExampleSelect({ examples: { all, chosen, choose } }: { examples: Examples }) {
  const options = all.map(({ subject, received_at }, index): [string, string] => [
    `${index}`,
    received_at ? `${subject} · ${moment(received_at)}` : subject,
  ]);
  return (
    <Select
      value={chosen && `${all.indexOf(chosen)}`}
      options={Object.fromEntries(options)}
      onChange={(index) => choose(all[Number(index)] as (typeof all)[0])}
    />
  );
}
