// A condition's rules, in groups of which all or any must hold.

import { CaseSensitive, Plus, Trash2 } from "lucide-react";
import type { OperatorChoice } from "../../../bindings";
import { ActionMenu, Button, optionsOf, Select } from "../../../components";
import { isContainer, isObject, type Json, type JsonObject, type Path, textOf, withValue } from "../file/json";
import { DataField } from "./DataField";
import { ExampleValue } from "./fields";
import { Remarks } from "./findings";
import { findingsAt, isBlank, useForm, useValue } from "./form";
import { LiquidInput } from "./LiquidInput";

interface RulesProps {
  path: Path;
  operators: OperatorChoice[];
  onRemove?: () => void;
}

export function Rules({ path, operators, onRemove }: RulesProps) {
  const fresh = { op: operators[0]?.value };
  const [value, set] = useValue(path);
  const group = isObject(value) ? value : { all: [] };
  const mode = group.any ? "any" : "all";
  const members = group[mode];
  // A file may have a single rule in place of a group. It stays so until another is added.
  const rules: Json[] = Array.isArray(members) ? members : [group];
  const add = (rule: JsonObject) => set({ [mode]: [...rules, rule] });
  return (
    <div className={onRemove ? "rule well stack tight" : "stack tight"}>
      {(rules.length > 1 || onRemove) && (
        <div className="inline">
          <Select
            aria-label="Which rules must hold"
            value={mode}
            options={{ all: "All of these are true", any: "Any of these is true" }}
            onChange={(mode) => set({ [mode]: rules })}
          />
          <span className="grow" />
          {onRemove && <Button look="quiet" icon={Trash2} aria-label="Remove the group" onClick={onRemove} />}
        </div>
      )}
      {rules.map((rule, index) => {
        const inner = Array.isArray(members) ? [...path, mode, index] : path;
        const remove = () => set({ [mode]: rules.length > 1 ? rules.toSpliced(index, 1) : [fresh] });
        const Part = isObject(rule) && (rule.all ?? rule.any) ? Rules : Rule;
        return <Part key={index} path={inner} operators={operators} onRemove={remove} />;
      })}
      <div className="inline">
        <Button look="quiet" icon={Plus} onClick={() => add(fresh)}>
          Add a rule
        </Button>
        <Button look="quiet" icon={Plus} onClick={() => add({ [mode === "all" ? "any" : "all"]: [fresh] })}>
          Add a group
        </Button>
      </div>
    </div>
  );
}

function Rule({ path, operators, onRemove }: Required<RulesProps>) {
  const [value, set] = useValue(path);
  const rule = isObject(value) ? value : {};
  const op = textOf(rule.op);
  const labels = optionsOf(operators);
  const promptOf = (op: string) => (operators.find(({ value }) => value === op) ?? operators[0])?.placeholder;
  const prompt = promptOf(op);
  const findings = findingsAt(useForm().findings, [...path, "op"]);
  const better = findings.find(({ suggestion }) => suggestion)?.suggestion;
  const toggleCase = () => set(withValue(rule, ["ignore_case"], rule.ignore_case ? undefined : true));
  return (
    <div className="rule well field">
      <Side path={[...path, "left"]} label="Value to check" placeholder="Press { } to choose what to check" />
      <div className="inline">
        <Select
          aria-label="Comparison"
          value={op}
          options={labels}
          onChange={(op) => set(withValue({ ...rule, op }, ["right"], promptOf(op) ? rule.right : undefined))}
        />
        <span className="grow inline">
          {rule.ignore_case ? <span className="small faint">ignoring capitals</span> : <ExampleValue of={rule.left} />}
        </span>
        <ActionMenu
          label="Change the rule"
          actions={[
            { label: rule.ignore_case ? "Mind capitals" : "Ignore capitals", icon: CaseSensitive, run: toggleCase },
            { label: "Remove the rule", icon: Trash2, run: onRemove },
          ]}
        />
      </div>
      <Remarks findings={findings} />
      {better && (
        <div>
          <Button onClick={() => set({ ...rule, op: better })}>Use “{labels[better]}”</Button>
        </div>
      )}
      {prompt && <Side path={[...path, "right"]} label="Compare with" placeholder={prompt} />}
    </div>
  );
}

function Side({ path, label, placeholder }: { path: Path; label: string; placeholder: string }) {
  const [value, set] = useValue(path);
  const findings = findingsAt(useForm().findings, path);
  if (isContainer(value)) return <DataField path={path} label={label} />;
  return (
    <div className="field" data-invalid={findings.some(({ severity }) => severity === "error") || undefined}>
      <LiquidInput
        label={label}
        placeholder={placeholder}
        value={textOf(value)}
        onChange={(to) => set(to || undefined)}
      />
      <Remarks findings={findings.filter((finding) => !isBlank(finding))} />
    </div>
  );
}
