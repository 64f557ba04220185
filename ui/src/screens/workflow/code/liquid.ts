// Liquid for CodeMirror: colours, and completion from real values.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { isObject, spelled } from "../file/json";
import { glimpse, lookUp, membersOf, type Source } from "../file/values";

const language = StreamLanguage.define({
  startState: () => ({ inside: false, isNamed: false }),
  token(stream, state) {
    if (!state.inside) {
      state.isNamed = Boolean(stream.match("{%", false));
      state.inside = Boolean(stream.match(/^\{[{%]-?/));
      if (state.inside) return "meta";
      stream.next();
      stream.eatWhile(/[^{]/);
      return null;
    }
    if (stream.eatSpace()) return null;
    const wasNamed = state.isNamed;
    state.isNamed = Boolean(stream.match("|"));
    if (state.isNamed) return "meta";
    state.inside = !stream.match(/^-?[}%]\}/);
    if (!state.inside) return "meta";
    if (stream.match(/^("[^"]*"|'[^']*')/)) return "string";
    if (stream.match(/^-?\d[\d.]*/)) return "number";
    if (stream.match(/^[\w.-]*\w/)) return wasNamed ? "keyword" : "labelName";
    stream.next();
    return null;
  },
});

const outputs = new MatchDecorator({ regexp: /\{\{.*?\}\}/g, decoration: Decoration.mark({ class: "liquid-value" }) });
const tintedOutputs = ViewPlugin.define(
  (view) => ({
    marks: outputs.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = outputs.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

/** The `{{` or `{%` that is open at this place. */
export function openAt(view: Pick<EditorView, "state">, position: number): string | undefined {
  const marks = view.state.sliceDoc(Math.max(0, position - 500), position).match(/\{[{%]|[}%]\}/g);
  return marks?.at(-1)?.startsWith("{") ? marks.at(-1) : undefined;
}

function complete(context: CompletionContext, sources: Source[]): CompletionResult | null {
  const opening = openAt(context, context.pos);
  const typed = context.matchBefore(/[\w.-]*/)?.text ?? "";
  const isAtStart = context.matchBefore(/\{\{\s*/) !== null;
  if (!opening || context.matchBefore(/(\||\{%-?)\s*\w*/) || !(typed || isAtStart || context.explicit)) return null;
  const names = typed.split(".");
  const from = context.pos - (names.pop()?.length ?? 0);
  const isClosed = opening !== "{{" || /^[^{]*\}\}/.test(context.state.sliceDoc(context.pos, context.pos + 200));
  const space = context.state.sliceDoc(from - 1, from) === "{" ? " " : "";
  // Other names cannot follow a dot. The picker offers them, in brackets.
  const members = membersOf(lookUp(names, sources)).filter(([name]) => spelled(name).startsWith("."));
  const options = members.map(([label, value]): Completion => {
    const ending = isObject(value) ? "." : isClosed ? "" : " }}";
    return { label, detail: glimpse(value), apply: space + label + ending };
  });
  return { from, options, validFor: /^[\w-]*$/ };
}

export function liquid(sources: () => Source[]): Extension {
  const autocomplete = (context: CompletionContext) => complete(context, sources());
  return [language, language.data.of({ autocomplete }), tintedOutputs];
}
