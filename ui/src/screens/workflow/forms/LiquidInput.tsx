// Text that may hold values, with a picker that offers the real ones.

import type { EditorView } from "@codemirror/view";
import * as Popover from "@radix-ui/react-popover";
import { Command } from "cmdk";
import { Braces } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { Button } from "../../../components";
import { Code, type CodeProps } from "../code/Code";
import { liquid, openAt } from "../code/liquid";
import { glimpse, type Offer, offers, type Source } from "../file/values";
import { ExampleSelect } from "./ExampleSelect";
import { useForm } from "./form";

const MOST_PER_SOURCE = 60;

/** The language is made once, and reads whatever values are current. */
function useLiquid(sources: Source[]) {
  const [current] = useState(() => new Map([["sources", sources]]));
  useLayoutEffect(() => void current.set("sources", sources), [current, sources]);
  return useMemo(() => liquid(() => current.get("sources") ?? []), [current]);
}

export function LiquidInput({ wantsList, ...code }: CodeProps & { wantsList?: boolean }) {
  const view = useRef<EditorView>(null);
  const language = useLiquid(useForm().sources);
  const [open, setOpen] = useState(false);
  function insert(name: string) {
    const editor = view.current;
    if (!editor) return;
    const { from, empty } = editor.state.selection.main;
    // In a field that has not been clicked into, the value goes at the end.
    if (from === 0 && empty) editor.dispatch({ selection: { anchor: editor.state.doc.length } });
    const isInside = openAt(editor, editor.state.selection.main.from);
    editor.dispatch(editor.state.replaceSelection(isInside ? name : `{{ ${name} }}`));
    setOpen(false);
  }
  return (
    <div className="liquid-input grow">
      <Code isProse language={language} ref={view} {...code} />
      <Popover.Root open={open} onOpenChange={setOpen}>
        <Popover.Trigger asChild>
          <Button look="quiet" icon={Braces} aria-label={`Insert a value into ${code.label}`} />
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            className="menu picker"
            aria-label="Values to insert"
            align="end"
            sideOffset={6}
            collisionPadding={8}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              if (document.activeElement === document.body) view.current?.focus();
            }}
          >
            <Picker wantsList={wantsList} onPick={insert} />
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
    </div>
  );
}

/** `event.shipping_address.city` is "Shipping address › city", under the heading of the event. */
function inWords(liquid: string): string {
  const own = liquid.replace(/^(steps\.[\w-]+|event|item|error|secrets|output)\./, "");
  return own.charAt(0).toUpperCase() + own.slice(1).replaceAll("_", " ").replaceAll(".", " › ");
}

function Picker({ wantsList, onPick }: { wantsList?: boolean; onPick: (name: string) => void }) {
  const { sources, examples } = useForm();
  const [typed, setTyped] = useState("");
  const all = useMemo(() => offers(sources), [sources]);
  const words = typed.toLowerCase().split(/[\s_]+/);
  const matching = all.filter(({ heading, liquid, value }) => {
    const text = `${heading} ${liquid} ${glimpse(value)}`.toLowerCase();
    return words.every((word) => text.includes(word)) && (!wantsList || typed || Array.isArray(value));
  });
  const begins = ({ liquid }: Offer) => Number(inWords(liquid).toLowerCase().startsWith(words.join(" ")));
  matching.sort((a, b) => begins(b) - begins(a));
  return (
    <Command label="Values" shouldFilter={false} loop>
      <Command.Input
        placeholder={wantsList ? "Find a list…" : "Find a value…"}
        value={typed}
        onValueChange={setTyped}
      />
      <Command.List>
        <Command.Empty>Nothing matches. A step's results are listed in full after a preview.</Command.Empty>
        {[...new Set(matching.map(({ heading }) => heading))].map((heading) => (
          <Command.Group key={heading} heading={heading}>
            {matching
              .filter((offer) => offer.heading === heading)
              .slice(0, MOST_PER_SOURCE)
              .map(({ liquid, value }) => (
                <Command.Item key={liquid} value={liquid} className="menu-item" onSelect={() => onPick(liquid)}>
                  <span className="clip offer-name" title={liquid}>
                    {inWords(liquid)}
                  </span>
                  <span className="clip grow end small faint">{glimpse(value)}</span>
                </Command.Item>
              ))}
          </Command.Group>
        ))}
      </Command.List>
      <label className="inline small faint picker-source" onKeyDown={(event) => event.stopPropagation()}>
        Values from
        <ExampleSelect examples={examples} />
      </label>
    </Command>
  );
}
