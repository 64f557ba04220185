// The values that a field can hold, to search and to open.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { ArrowLeft, ChevronRight, LoaderCircle } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useMemo, useRef, useState } from "react";
import { ActiveOption, Button, Switch, useMark } from "../../../components";
import { asProblem } from "../../../engine";
import { byHeading } from "../../../lib/search";
import type { Path } from "../file/json";
import { offers } from "../file/values";
import { ExampleSelect } from "../forms/ExampleSelect";
import { Remark } from "../forms/findings";
import { useFieldInFile, useForm } from "../forms/form";
import { offeredQuery } from "../queries";
import { type Entry, exampleEntries, namedEntries, nearestFirst, storeEntries, type Wanted } from "./entries";
import { useStoreExamples } from "./examples";
import type { Value } from "./kinds";
import { shortened } from "./names";
import { showLiquid, useShowsLiquid } from "./showLiquid";

const ROW_HEIGHT = 30;
/** The shop is asked for examples of so many rows at a time. */
const ROWS_IN_SIGHT = 16;

export interface PickerProps extends Wanted {
  /** Of the field. */
  path: Path;
  onPick: (value: Value) => void;
  /** Someone has begun to type Liquid, which is meant for the field. */
  onBrace?: () => void;
}

/** What has been opened, and the search that it was found by. */
interface Opened {
  within: string;
  label: string;
  words: string;
}

export function Picker({ path, onPick, onBrace, ...wanted }: PickerProps) {
  const { sources, examples, draft } = useForm();
  const input = useRef<HTMLInputElement>(null);
  const [words, setWords] = useState("");
  const [trail, setTrail] = useState<Opened[]>([]);
  const opened = trail.at(-1);
  const search = { words, within: opened?.within ?? null, lists_only: Boolean(wanted.wantsList) };
  const query = useQuery({ ...offeredQuery(useFieldInFile(path), search), placeholderData: keepPreviousData });
  const ofExample = useMemo(() => offers(sources), [sources]);
  const others = opened ? [] : exampleEntries(ofExample, words, wanted, query.data?.covers ?? [], draft.names);
  const named = opened ? [] : namedEntries(sources, words, others, draft.names);
  const groups = byHeading(nearestFirst([...storeEntries(query.data, wanted, opened?.label), ...others, ...named]));
  const entries = groups.flatMap(([, entries]) => entries);

  const list = useRef<HTMLDivElement>(null);
  const best = entries[0]?.key;
  useEffect(() => list.current?.scrollTo({ top: 0 }), [best]);
  const [scrolled, setScrolled] = useState(0);
  const inSight = entries.slice(Math.max(0, scrolled - groups.length), scrolled + ROWS_IN_SIGHT);
  const fromShop = useStoreExamples(
    path,
    inSight.flatMap(({ value, example }) => (value && example === undefined ? [value] : [])),
  );

  function open({ opens, label }: Entry) {
    if (opens === undefined) return;
    setTrail([...trail, { within: opens, label, words }]);
    setWords("");
    input.current?.focus();
  }
  function leave() {
    setTrail(trail.slice(0, -1));
    setWords(opened?.words ?? "");
    input.current?.focus();
  }
  function choose(entry: Entry) {
    if (!entry.value) return open(entry);
    const { kind } = entry.value;
    if (entry.example === undefined && kind) draft.remember(path, { ...entry.value, kind });
    onPick(entry.value);
  }
  const { marked, mark, onEnter } = useMark(entries, query.isFetching, choose);
  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    const isAtEnd = event.currentTarget.selectionStart === words.length;
    if (event.key === "Enter") return onEnter(event);
    if (event.key === "ArrowRight" && isAtEnd && marked?.opens) open(marked);
    else if (["Backspace", "ArrowLeft"].includes(event.key) && opened && !words && !event.repeat) leave();
    else return;
    event.preventDefault();
  }

  const problem = query.error
    ? asProblem(query.error).detail
    : query.data?.problem
      ? `The store's values cannot be listed. ${query.data.problem}`
      : fromShop.error && `There are no examples just now. ${asProblem(fromShop.error).detail}`;
  return (
    <Command
      label="Values"
      shouldFilter={false}
      loop
      value={marked?.key ?? ""}
      onValueChange={mark}
      aria-busy={query.isFetching}
    >
      <div className="picker-search">
        <Command.Input
          ref={input}
          placeholder={wanted.wantsList ? "Find a list…" : "Find a value…"}
          value={words}
          onValueChange={(text) => (text === "{" && onBrace ? onBrace() : setWords(text))}
          onKeyDown={onKeyDown}
        />
        {query.isLoading && <LoaderCircle className="spin faint" aria-label="Asking the shop" />}
      </div>
      {opened && (
        <div className="picker-trail inline small" onKeyDown={keepFromList}>
          <Button look="quiet" icon={ArrowLeft} aria-label="Back" onClick={leave} />
          <strong className="clip" title={opened.label} role="status">
            {shortened(opened.label, 56)}
          </strong>
        </div>
      )}

      <Command.List
        ref={list}
        onScroll={({ currentTarget }) => setScrolled(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      >
        {!query.isFetching && (
          <Command.Empty>Nothing matches. A step's results are listed in full after a preview.</Command.Empty>
        )}
        {groups.map(([heading, entries]) => (
          <Command.Group key={heading} heading={opened && groups.length === 1 ? undefined : heading}>
            {entries.map((entry) => (
              <Row
                key={entry.key}
                entry={entry}
                example={entry.example ?? fromShop.examples.get(entry.value?.liquid ?? "")}
                onChoose={() => choose(entry)}
                onOpen={() => open(entry)}
              />
            ))}
          </Command.Group>
        ))}
      </Command.List>
      {/* It comes and goes as the shop is asked. Above the rows, it would move them from under the pointer. */}
      {problem && <Remark severity="advice">{problem}</Remark>}
      <ActiveOption />
      <p className="picker-about small faint">
        <span className="clamp">{marked?.about ?? marked?.label}</span>
      </p>
      <div className="inline picker-source" onKeyDown={keepFromList}>
        <label className="inline grow small faint">
          Examples from
          <ExampleSelect examples={examples} />
        </label>
        <Switch label="Show Liquid" checked={useShowsLiquid()} onChange={showLiquid} />
      </div>
    </Command>
  );
}

function keepFromList(event: KeyboardEvent) {
  event.stopPropagation();
}

interface RowProps {
  entry: Entry;
  example: string | undefined;
  onChoose: () => void;
  onOpen: () => void;
}

function Row({ entry: { key, name, label, opens }, example, onChoose, onOpen }: RowProps) {
  function openOnly(event: MouseEvent) {
    event.stopPropagation();
    onOpen();
  }
  return (
    <Command.Item value={key} className="menu-item" title={label} onSelect={onChoose}>
      <span className="clip offer-name">{shortened(name, 50)}</span>
      <span className="clip grow end small faint">{example}</span>
      {opens !== undefined && (
        // An option may hold no button. The keyboard has the right arrow for this.
        <span className="offer-opens" title="Look inside. Press →" onClick={openOnly}>
          <ChevronRight />
        </span>
      )}
    </Command.Item>
  );
}
