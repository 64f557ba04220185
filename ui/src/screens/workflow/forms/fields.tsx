// The fields that forms are made of. Each edits the value at its path, and shows what the engine has found there.

import { isNumber, LosslessNumber } from "lossless-json";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Checkbox, Input, type Options, Select } from "../../../components";
import { type Json, number, type Path, textOf } from "../file/json";
import { Remarks } from "./findings";
import { findingsAt, isBlank, isError, useForm, useValue } from "./form";
import { LiquidInput, type LiquidInputProps } from "./LiquidInput";

export interface FieldProps {
  path: Path;
  label: string;
  hint?: string;
  placeholder?: string;
}

interface FrameProps extends FieldProps {
  /** Set when it holds several controls, or one that a label cannot name. */
  isGroup?: boolean;
  /** Set when what is inside shows its own findings. */
  isNested?: boolean;
  /** A description that may be long. Its first line is shown. */
  about?: string;
  aside?: ReactNode;
  children: ReactNode;
}

export function Frame({ path, label, hint, about, isGroup, isNested, aside, children }: FrameProps) {
  const findings = findingsAt(useForm().findings, path, isNested);
  const isInvalid = findings.some(isError);
  // Beside the label, so that the form does not jump as it is filled in.
  const blank = findings.find(isBlank);
  const needed = blank && <span className="needed small">{blank.message}</span>;
  return (
    <div className="field" data-invalid={isInvalid || undefined} data-nested={isNested}>
      {isGroup ? (
        <div className="field" role="group" aria-label={label}>
          <div className="inline">
            <span className="field-label grow">{label}</span>
            {aside && needed}
            {aside}
          </div>
          {about && (
            <span className="about clip small faint" title={about}>
              {about}
            </span>
          )}
          {children}
        </div>
      ) : (
        <label className="field">
          <span className="field-label">{label}</span>
          {children}
        </label>
      )}
      {!(isGroup && aside) && needed}
      <Remarks findings={findings.filter((finding) => !isBlank(finding))} />
      {hint && <span className="small faint">{hint}</span>}
    </div>
  );
}

export function TextField(props: FieldProps) {
  const [value, set] = useValue(props.path);
  return (
    <Frame {...props}>
      <Input placeholder={props.placeholder} value={textOf(value)} onChange={(text) => set(text || undefined)} />
    </Frame>
  );
}

type LiquidProps = FieldProps & Pick<LiquidInputProps, "lines" | "isProse" | "wantsList" | "wantsWords" | "isOneValue">;

export function LiquidField({ hint, ...input }: LiquidProps) {
  const [value, set] = useValue(input.path);
  return (
    <Frame path={input.path} label={input.label} hint={hint} isGroup>
      <LiquidInput {...input} value={textOf(value)} onChange={(text) => set(text || undefined)} />
    </Frame>
  );
}

interface NumberInputProps extends Omit<ComponentProps<typeof Input>, "value" | "onChange"> {
  value: Json | undefined;
  /** What is no number is passed on as text, for the engine to say so. */
  onChange: (value: LosslessNumber | string | undefined) => void;
}

export function NumberInput({ value, onChange, ...input }: NumberInputProps) {
  const [typed, setTyped] = useState<string>();
  function type(text: string) {
    const digits = text
      .trim()
      .replace(/^(\d*),(\d{0,2})$/, "$1.$2")
      .replace(/^\./, "0.")
      .replace(/\.$/, "");
    setTyped(text);
    onChange(isNumber(digits) ? number(digits) : text.trim() || undefined);
  }
  return (
    <Input
      inputMode="decimal"
      {...input}
      value={typed ?? textOf(value)}
      onChange={type}
      onBlur={() => setTyped(undefined)}
      onKeyDown={(event) => (event.ctrlKey || event.metaKey) && setTyped(undefined)}
    />
  );
}

interface NumberProps extends FieldProps {
  /** What applies, and is shown, while the value is not set. */
  usual?: number | string;
  disabled?: boolean;
}

export function NumberField({ usual, disabled, ...props }: NumberProps) {
  const [value, set] = useValue(props.path);
  const shown = value ?? (usual === undefined ? undefined : number(usual));
  return (
    <Frame {...props}>
      <NumberInput placeholder={props.placeholder} disabled={disabled} value={shown} onChange={set} />
    </Frame>
  );
}

const UNITS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };
type Unit = keyof typeof UNITS;

/** A number of seconds, in a unit of the person's choice. */
export function DurationField(props: FieldProps) {
  const [value, set] = useValue(props.path);
  const seconds = value instanceof LosslessNumber ? Number(value.value) : undefined;
  const units = Object.keys(UNITS) as Unit[];
  const [unit, setUnit] = useState(
    units.find((unit) => textOf(value).endsWith(unit)) ??
      units.find((unit) => (seconds ?? 3600) % UNITS[unit] === 0) ??
      "seconds",
  );
  const typed = typeof value === "string" ? value.replace(` ${unit}`, "") : value;
  const amount = seconds === undefined ? typed : number(Number((seconds / UNITS[unit]).toPrecision(12)));
  function setAmount(amount: Json | undefined, unit: Unit) {
    const total = amount instanceof LosslessNumber ? Math.round(Number(amount.value) * UNITS[unit] * 1000) / 1000 : NaN;
    setUnit(unit);
    // Text goes with its unit, or the engine might make seconds of it.
    const text = amount === undefined ? undefined : `${textOf(amount)} ${unit}`;
    set(Number.isFinite(total) ? number(total) : text);
  }
  return (
    <Frame {...props}>
      <span className="pair">
        <NumberInput placeholder={props.placeholder} value={amount} onChange={(amount) => setAmount(amount, unit)} />
        <Select
          aria-label={`${props.label}: unit`}
          value={unit}
          options={{ seconds: "seconds", minutes: "minutes", hours: "hours", days: "days" }}
          onChange={(unit) => setAmount(amount, unit)}
        />
      </span>
    </Frame>
  );
}

interface ChoiceProps extends FieldProps {
  options: Options<string>;
  /** The value that applies while none is set. */
  usual?: string;
  onChoose?: (value: string) => void;
}

/** A value that is not among the options is shown too, and so is kept. */
export function ChoiceField({ options, usual, onChoose, ...props }: ChoiceProps) {
  const [value, set] = useValue(props.path);
  const chosen = textOf(value) || (usual ?? "");
  return (
    <Frame {...props}>
      <Select
        value={chosen}
        options={Object.hasOwn(options, chosen) ? options : { [chosen]: chosen || "Choose…", ...options }}
        onChange={onChoose ?? ((option) => set(option || undefined))}
      />
    </Frame>
  );
}

export function FlagField({ path, label, hint }: FieldProps) {
  const [value, set] = useValue(path);
  const { findings } = useForm();
  return (
    <div className="field">
      <Checkbox checked={value === true} onChange={(on) => set(on || undefined)}>
        {label}
      </Checkbox>
      <Remarks findings={findingsAt(findings, path)} />
      {hint && <span className="small faint">{hint}</span>}
    </div>
  );
}

/** Fields that are seldom needed. It opens by itself when one of them is in use or at fault. */
export function More({ label, isNeeded, children }: { label?: string; isNeeded: boolean; children: ReactNode }) {
  const [open, setOpen] = useState(isNeeded);
  if (isNeeded && !open) setOpen(true);
  return (
    <details className="more" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="caption">{label ?? "More options"}</summary>
      {open && <div className="stack">{children}</div>}
    </details>
  );
}
