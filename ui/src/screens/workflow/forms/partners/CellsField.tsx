// A value for each column of a sheet. The columns are the sheet's own, or are typed while it cannot be asked.

import { X } from "lucide-react";
import { Button } from "../../../../components";
import { isObject, keyOf, nameOf, type Path, textOf } from "../../file/json";
import { Rows } from "../DataField";
import { type FieldProps, Frame } from "../fields";
import { Remark, Remarks } from "../findings";
import { findingsAt, useForm, useValue } from "../form";
import { LiquidInput } from "../LiquidInput";
import { useListed } from "./listed";
import { AskAgain, WhyNoList } from "./ListState";

export function CellsField({ list, ...props }: FieldProps & { list: string }) {
  const { path, label } = props;
  const [value] = useValue(path);
  const listed = useListed(path, list);
  const cells = isObject(value) ? value : {};
  const columns = listed.options?.map(({ value }) => keyOf(value)) ?? [];
  const keys = [...new Set([...columns, ...Object.keys(cells)])];
  return (
    <div className="listed" aria-busy={listed.isAsking}>
      <Frame {...props} isGroup isNested aside={<AskAgain listed={listed} label={label} />}>
        {columns.length > 0 || listed.isAsking ? (
          <div className="data-rows column">
            {keys.map((key) => (
              <Cell key={key} path={[...path, key]} isUnknown={columns.length > 0 && !columns.includes(key)} />
            ))}
          </div>
        ) : (
          <Rows path={path} label={label} container={cells} textOnly noun="a column" />
        )}
        <WhyNoList listed={listed} />
      </Frame>
    </div>
  );
}

function Cell({ path, isUnknown }: { path: Path; isUnknown: boolean }) {
  const [value, set] = useValue(path);
  const column = nameOf(path.at(-1) ?? "");
  return (
    <div className="field">
      <div className="data-row">
        <span className="data-name data-type clip soft" title={column}>
          {column}
        </span>
        <LiquidInput
          path={path}
          label={column}
          wantsWords
          value={textOf(value)}
          onChange={(text) => set(text || undefined)}
        />
        {isUnknown && <Button look="quiet" icon={X} aria-label={`Remove ${column}`} onClick={() => set(undefined)} />}
      </div>
      {isUnknown && <Remark severity="advice">The sheet's first row has no such column.</Remark>}
      <Remarks findings={findingsAt(useForm().findings, path)} />
    </div>
  );
}
