// The address that another system calls to start the workflow, and its first call.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Radio } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import type { Example } from "../../../../bindings";
import { Notice, Payload, Refusal, Time, ToCopy } from "../../../../components";
import { asking, useSession } from "../../../../engine";
import { useSettled } from "../../../../lib/hooks";
import { write } from "../../file/json";
import { type FieldProps, Frame, More } from "../fields";
import { findingsAt, isError, useForm, useOwner } from "../form";
import { useCaughtCall } from "./caughtCall";

export function HookField(props: FieldProps) {
  const { draft, findings } = useForm();
  const { engine_url } = useSession();
  const typed = write(useOwner(props.path)[0]);
  const trigger = useSettled(typed);
  const { data, error, isPlaceholderData } = useQuery({
    ...asking("hookAddress", draft.workflow, { trigger, engine_url }),
    placeholderData: keepPreviousData,
    // The address may hold the secret.
    gcTime: 0,
  });
  const caught = useCaughtCall(props.path.slice(0, -1));
  useAsExample(caught);
  const isSetUp = !findingsAt(findings, props.path.slice(0, -1)).some(isError);
  const isCurrent = draft.isSettled && trigger === typed && !isPlaceholderData;
  return (
    <Frame {...props} isGroup>
      <div className="stack tight">
        <Refusal error={error} />
        {data?.address && <ToCopy text={data.address} label="Copy the address" />}
        {data && <p className="small soft">{data.how}</p>}
        {data?.warning && <Notice tone="doubt">{data.warning}</Notice>}
        {caught ? (
          <Caught call={caught} />
        ) : (
          data?.address &&
          isSetUp && (
            <Notice tone="busy" icon={Radio}>
              <strong>{isCurrent ? "Waiting for a first call…" : "Saving the draft…"}</strong>
              <p className="soft">Have the other system send one, and you can pick its values in your steps.</p>
            </Notice>
          )
        )}
      </div>
    </Frame>
  );
}

function Caught({ call: { received_at, event } }: { call: Example }) {
  return (
    <>
      <Notice tone="good">
        <strong>A call came {received_at && <Time at={received_at} inSentence />}.</strong>
        <p className="soft">You can pick its values here and in your steps.</p>
      </Notice>
      <More label="What it sent" isNeeded={false}>
        <Payload text={event} label="The call" />
      </More>
    </>
  );
}

/** A call that has just come takes the place of whatever example was chosen before. */
function useAsExample(caught: Example | undefined) {
  const { examples } = useForm();
  const take = useEffectEvent(() => caught && examples.choose(caught));
  useEffect(() => void take(), [caught?.received_at]);
}
