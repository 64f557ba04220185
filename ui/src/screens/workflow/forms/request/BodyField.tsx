// What a request sends: data, text, a form, a file, or nothing.

import { useState } from "react";
import type { FormField } from "../../../../bindings";
import { entries, SegmentsField } from "../../../../components";
import { type Path, withValue } from "../../file/json";
import { DataField } from "../DataField";
import { type FieldProps, LiquidField } from "../fields";
import { useOwner } from "../form";

const WAYS = { none: "Nothing", data: "Data", text: "Text", form: "A form", file: "A file" };
type Way = keyof typeof WAYS;

interface BodyProps extends FieldProps {
  /** The name of the field that holds a text. */
  text: string;
  /** The request's form, which has the words for a form's and a file's fields. */
  parts: FormField[];
}

export function BodyField({ path, label, text, parts }: BodyProps) {
  const [request, setRequest] = useOwner(path);
  const data = `${path.at(-1)}`;
  const names: Record<Way, string[]> = {
    none: [],
    data: [data],
    text: [text],
    form: ["form", "files"],
    file: ["body_file"],
  };
  // A text that is still empty is not in the file, so the choice of it is kept here.
  const [wanted, setWanted] = useState<Way>("none");
  const used = entries(names).flatMap(([way, own]) => (own.some((name) => request[name] !== undefined) ? [way] : []));
  const way = used[0] ?? wanted;
  // An imported file may have more than one, and its fault has to be seen.
  const shows = (one: Way) => one === way || used.includes(one);
  function choose(way: Way) {
    const bare = Object.values(names)
      .flat()
      .reduce((rest, name) => withValue(rest, [name], undefined), request);
    setWanted(way === "data" ? "none" : way);
    setRequest(way === "data" ? { ...bare, [data]: {} } : bare);
  }
  const part = (name: string) => partAt(path.with(-1, name), parts);
  return (
    <div className="stack tight" onFocus={() => way !== "data" && setWanted(way)}>
      <SegmentsField label={label} value={way} options={WAYS} onChange={choose} />
      {shows("data") && <DataField path={path} label="Data" hint="It is sent as JSON." />}
      {shows("text") && <LiquidField path={path.with(-1, text)} label="Text" lines={4} isProse={false} />}
      {shows("form") && <DataField {...part("form")} textOnly noun="a field" />}
      {shows("form") && <DataField {...part("files")} textOnly noun="a file" />}
      {shows("file") && <LiquidField {...part("body_file")} />}
    </div>
  );
}

function partAt(path: Path, form: FormField[]): FieldProps {
  const { label = "", hint, placeholder } = form.find(({ name }) => name === path.at(-1)) ?? {};
  return { path, label, hint: hint ?? undefined, placeholder: placeholder ?? undefined };
}
