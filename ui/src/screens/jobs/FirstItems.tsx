// What a manual execution would run over.

import type { ItemsLook } from "../../bindings";
import { Notice, NoticeEach } from "../../components";
import { Table } from "../../components/list";

export function FirstItems({ look }: { look: ItemsLook }) {
  if (look.total === 0) return <Notice>{look.reading}</Notice>;
  const columns = [...new Set(look.first.flat().map(({ label }) => label))];
  return (
    <>
      <Notice tone="good">{look.reading}</Notice>
      <NoticeEach tone="doubt" texts={look.warnings} />
      <section className="stack tight">
        <h3 className="caption">The first items</h3>
        <div className="card first-items small" tabIndex={0}>
          <Table columns={columns}>
            {look.first.map((item, index) => (
              <tr key={index}>
                {columns.map((column) => (
                  <td key={column} className="clip">
                    {item.find(({ label }) => label === column)?.value}
                  </td>
                ))}
              </tr>
            ))}
          </Table>
        </div>
      </section>
    </>
  );
}
