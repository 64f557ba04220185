// The templates under their groups, to browse or to search.

import {
  Blocks,
  ChartColumn,
  CreditCard,
  type LucideIcon,
  Package,
  Search,
  ShoppingBag,
  Users,
  Workflow,
} from "lucide-react";
import type { WorkflowTemplate } from "../../bindings";
import { Button, Empty, SearchBox, Segments } from "../../components";
import { byHeading, matching } from "../../lib/search";

const ICONS: Record<string, LucideIcon> = {
  Orders: ShoppingBag,
  Payments: CreditCard,
  Customers: Users,
  Products: Package,
  Reports: ChartColumn,
  "Services and partners": Blocks,
};

export interface Looking {
  words: string;
  /** Empty for all. */
  group: string;
}

/** An older engine names no groups. */
const groupOf = ({ group }: WorkflowTemplate) => group || "Templates";

export function shelved(templates: WorkflowTemplate[], { words, group }: Looking): [string, WorkflowTemplate[]][] {
  const entries = templates.map((it) => ({ ...it, label: it.name, about: it.description, heading: groupOf(it) }));
  return byHeading(matching(entries, words)).filter(([heading]) => group === "" || heading === group);
}

interface GalleryProps {
  templates: WorkflowTemplate[];
  looking: Looking;
  onLook: (looking: Looking) => void;
  onChoose: (template: WorkflowTemplate) => void;
}

export function Gallery({ templates, looking, onLook, onChoose }: GalleryProps) {
  const { words, group } = looking;
  const shelves = shelved(templates, looking);
  return (
    <>
      <div className="inline">
        {/* A search is nothing that the dialog need warn of losing. */}
        <div className="grow" onInput={(event) => event.stopPropagation()}>
          <SearchBox
            autoFocus
            placeholder="Search templates"
            value={words}
            onChange={(words) => onLook({ words, group: "" })}
          />
        </div>
        <Segments
          label="Group"
          value={group || "all"}
          options={{ all: "All", ...Object.fromEntries(templates.map(groupOf).map((group) => [group, group])) }}
          onChange={(group) => onLook({ words, group: group === "all" ? "" : group })}
        />
      </div>
      {/* The key takes the list back to its top. */}
      <div key={`${group}/${words}`} className="shelves stack">
        {shelves.map(([heading, templates]) => (
          <Shelf key={heading} heading={heading} templates={templates} onChoose={onChoose} />
        ))}
        {shelves.length === 0 && (
          <Empty
            icon={Search}
            title={group ? `No template under ${group} has these words` : "No template has these words"}
            actions={<Button onClick={() => onLook({ words: "", group: "" })}>Show all templates</Button>}
          >
            <p role="status">
              Try one word, such as “tag”, “stock” or “refund”. Or start from blank, and build your own.
            </p>
          </Empty>
        )}
      </div>
    </>
  );
}

function Shelf({ heading, templates, onChoose }: { heading: string } & Pick<GalleryProps, "templates" | "onChoose">) {
  const Icon = ICONS[heading] ?? Workflow;
  return (
    <section className="stack tight" aria-label={heading}>
      <h3 className="inline">
        <Icon />
        {heading}
        <span className="caption">{templates.length}</span>
      </h3>
      <div className="templates">
        {templates.map((template) => (
          <button key={template.id} type="button" className="card column" onClick={() => onChoose(template)}>
            <strong>{template.name}</strong>
            <span className="small faint">{template.description}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
