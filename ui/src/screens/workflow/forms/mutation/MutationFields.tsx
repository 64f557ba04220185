// Any of Shopify's mutations, with a form that is drawn from the shop's schema.

import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import type { Mutation } from "../../../../bindings";
import { useDialog } from "../../../../components";
import { textOf, withValue } from "../../file/json";
import { mutationsQuery, useKinds } from "../../queries";
import { type FieldProps, Frame, LiquidField } from "../fields";
import { useForm, useValue } from "../form";
import { Arguments } from "./Arguments";
import { MutationDialog } from "./MutationDialog";

/** `given` names the field that has its arguments. */
export function MutationFields({ given, ...props }: FieldProps & { given: string }) {
  const { subject: step, set, suit } = useForm();
  const name = textOf(useValue(props.path)[0]);
  const chosen = useQuery({ ...mutationsQuery(name), enabled: name !== "" }).data?.find((it) => it.name === name);
  const kind = useKinds().get(textOf(step.kind));
  const argumentsPath = props.path.with(-1, given);
  const isText = typeof useValue(argumentsPath)[0] === "string";
  function choose(next: Mutation) {
    if (next.name === name) return;
    const titled = { ...step, title: step.title === (chosen ?? kind)?.label ? next.label : step.title };
    set([], withValue(withValue(titled, props.path, next.name), argumentsPath, {}));
    suit?.();
  }
  const choosing = useDialog(() => <MutationDialog onChoose={choose} />);
  return (
    <>
      <Frame {...props} isGroup hint={chosen?.about ?? props.hint}>
        <span className="select">
          <button
            type="button"
            className="input clip"
            aria-haspopup="dialog"
            title={name}
            onClick={() => choosing.open()}
          >
            {chosen?.label ?? (name || "Choose a change…")}
          </button>
          <ChevronDown />
        </span>
      </Frame>
      {isText && <LiquidField path={argumentsPath} label="What to send, as JSON" lines={8} isProse={false} />}
      {name && !isText && <Arguments key={name} path={argumentsPath} of={name} />}
      {choosing.shown}
    </>
  );
}
