// One past event: what became of it, beside what the draft would do.

import type { Side, SidesRequest } from "../../../bindings";
import { Dialog, Facts, Loaded, Payload, StateIcon, Tag } from "../../../components";
import { useAskingOnce } from "../../../engine";
import { itemName } from "../../../lib/format";
import "../../compare/compare.css";

export function SidesDialog({ id, request }: { id: string; request: SidesRequest }) {
  const query = useAskingOnce("backtestSides", id, request);
  return (
    <Dialog
      wide
      title={query.data?.subject ?? "Side by side"}
      description="The draft is only tried on it. Nothing is sent."
      leave="Back"
    >
      <Loaded query={query}>
        {({ before, steps }) => (
          <div className="card comparison sides" tabIndex={0}>
            <table>
              <thead>
                <tr>
                  <td />
                  <th className="caption">{before}</th>
                  <th className="caption">What the draft would do</th>
                </tr>
              </thead>
              <tbody>
                {steps.map(({ title, item, differs, before, after }, index) => (
                  <tr key={index} data-differs={differs}>
                    <th scope="row">
                      <div>
                        {title} <span className="small faint">{itemName(item)}</span>
                      </div>
                      {differs && <Tag tone="doubt">Differs</Tag>}
                    </th>
                    <SideCell side={before} inFull={differs} label={`${title}, before`} />
                    <SideCell side={after} inFull={differs} label={`${title}, in the draft`} />
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function SideCell({ side, inFull, label }: { side: Side | null; inFull: boolean; label: string }) {
  if (!side) return <td className="faint">Not done</td>;
  const { status, summary, error, sent } = side;
  return (
    <td>
      <div className="stack tight">
        <div className="side-outcome">
          <StateIcon state={status} />
          <div>
            {summary}
            {error && <p className="soft">{error}</p>}
          </div>
        </div>
        {inFull && sent && (
          <>
            <code className="exhibit-headline">{sent.headline}</code>
            <Facts facts={sent.facts} />
            {sent.body && <Payload text={sent.body} label={label} />}
          </>
        )}
      </div>
    </td>
  );
}
