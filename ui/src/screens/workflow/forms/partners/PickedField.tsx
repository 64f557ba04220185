// Text that is usually chosen from a service's list, and can be typed or be a value instead.

import { useState } from "react";
import { optionsOf, TextButton } from "../../../../components";
import { textOf } from "../../file/json";
import { type FieldProps, Frame } from "../fields";
import { focusFieldSoon } from "../focus";
import { fieldOf, useValue } from "../form";
import { ChoiceInput } from "../inputs";
import { LiquidInput } from "../LiquidInput";
import { useListed } from "./listed";
import { AskAgain, WhyNoList } from "./ListState";

export function PickedField({ list, placeholder, ...props }: FieldProps & { list: string }) {
  const { path, label } = props;
  const [value, set] = useValue(path);
  const listed = useListed(path, list);
  // Once chosen it holds, so that a list that comes late does not take the cursor away.
  const [wants, setWants] = useState<"typing" | "list">();
  const text = textOf(value);
  const options = listed.options ?? [];
  const isListed = text === "" || options.some(({ value }) => value === text);
  const isTyped =
    options.length === 0 ? !listed.isAsking || wants === "typing" : wants ? wants === "typing" : !isListed;
  const input = { path, label, value: text, onChange: (text: string) => set(text || undefined) };
  function type(text: string) {
    setWants("typing");
    input.onChange(text);
  }
  function switchWay() {
    setWants(isTyped ? "list" : "typing");
    if (isTyped && !isListed) set(undefined);
    focusFieldSoon(path);
  }
  const aside = (
    <>
      {options.length > 0 && (
        <TextButton onClick={switchWay}>{isTyped ? "Choose from the list" : "Type it"}</TextButton>
      )}
      <AskAgain listed={listed} label={label} />
    </>
  );
  return (
    <div className="listed" data-field={fieldOf(path)} aria-busy={listed.isAsking}>
      <Frame {...props} isGroup aside={aside}>
        {isTyped ? (
          <LiquidInput {...input} placeholder={placeholder} onChange={type} />
        ) : (
          <ChoiceInput {...input} options={{ "": "Choose…", ...optionsOf(options) }} />
        )}
        <WhyNoList listed={listed} />
      </Frame>
    </div>
  );
}
