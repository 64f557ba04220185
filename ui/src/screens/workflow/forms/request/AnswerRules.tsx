// The rules by which a request's own answer is judged.

import type { OperatorChoice } from "../../../../bindings";
import { at } from "../../file/json";
import { shapeOf, withAnswer } from "../../file/values";
import { kindOf, useKinds } from "../../queries";
import { type FieldProps, Frame } from "../fields";
import { fieldOf, type Form, FormContext, useForm, useOwner } from "../form";
import { Rules } from "../rules/Rules";

interface AnswerRulesProps extends FieldProps {
  operators: OperatorChoice[];
  /** Takes the field away, with those that hang on it. */
  onGone: () => void;
}

export function AnswerRules({ operators, onGone, ...props }: AnswerRulesProps) {
  const form = useForm();
  const [request] = useOwner(props.path);
  const isSet = at(form.subject, props.path) !== undefined;
  const shape = shapeOf(kindOf(useKinds(), request));
  // A lookup's answer is not the step's.
  const answer = (request === form.subject && form.answer) || shape;
  const set: Form["set"] = (path, value) =>
    value === undefined && fieldOf(path) === fieldOf(props.path) ? onGone() : form.set(path, value);
  return (
    <FormContext value={{ ...form, set, sources: withAnswer(form.sources, "The answer", answer) }}>
      <Frame {...props} isGroup isNested>
        <Rules path={props.path} operators={operators} isOptional />
        {isSet && (
          <span className="small faint">
            For a field of the answer that is not listed, type its name in the search, such as “ok”.
          </span>
        )}
      </Frame>
    </FormContext>
  );
}
