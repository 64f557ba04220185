// The places that steps send to, and how much each is sent at a time.

import { useMutation } from "@tanstack/react-query";
import { CloudOff, Gauge } from "lucide-react";
import { useState } from "react";
import { commands, type Destination, type RatePeriod } from "../../bindings";
import {
  Dialog,
  DialogButton,
  Intro,
  Refusal,
  SelectField,
  Tag,
  TextField,
  TileLine,
  useClose,
} from "../../components";
import { May, useAsking } from "../../engine";
import { fieldsOf } from "../../lib/fields";

const PERIODS: Record<RatePeriod, string> = { second: "A second", minute: "A minute" };

export function Limits() {
  const { data, error } = useAsking("destinations");
  if (!data?.items.length) return <Refusal error={error} />;
  return (
    <section className="card divided rows" aria-label="Limits">
      <div className="line">
        <Intro title="Limits">
          Runs wait for their turn, which uses up no try. If the other side asks Reprise to slow down, it finds the pace
          by itself.
        </Intro>
      </div>
      <ul className="divided rows">
        {data.items.map((destination) => (
          <Line key={destination.name} destination={destination} />
        ))}
      </ul>
    </section>
  );
}

function Line({ destination }: { destination: Destination }) {
  const { label, workflows, found_pace, is_down } = destination;
  const users = workflows.map(({ name }) => name).join(", ") || "No workflow sends to it";
  return (
    <TileLine icon={Gauge} name={label} detail={users}>
      {is_down && <Tag tone="bad" icon={CloudOff} children="Down" />}
      <span className="two-lines end figures">
        <span className="soft">{limitWords(destination)}</span>
        {found_pace !== null && <span className="small faint">Pace found: about {paceWords(found_pace)}</span>}
      </span>
      <May as="editor">
        <DialogButton
          data-row
          aria-label={`Set limits for ${label}`}
          dialog={<LimitsDialog destination={destination} />}
        >
          Set limits
        </DialogButton>
      </May>
    </TileLine>
  );
}

/** "3 at once · 2 a second". */
function limitWords({ limits, usual_at_once, usual_rate }: Destination): string {
  const [atOnce, rate] = [limits.at_once ?? usual_at_once, limits.rate ?? usual_rate];
  const parts = [
    atOnce && `${atOnce.toLocaleString()} at once`,
    rate && `${rate.requests.toLocaleString()} a ${rate.per}`,
  ];
  return parts.filter(Boolean).join(" · ") || "No limit";
}

function paceWords(perSecond: number): string {
  const [number, period] = perSecond < 1 ? [perSecond * 60, "minute"] : [perSecond, "second"];
  return `${number.toLocaleString(undefined, { maximumSignificantDigits: 2 })} a ${period}`;
}

function LimitsDialog({ destination }: { destination: Destination }) {
  const { name, label, limits, usual_at_once, usual_rate } = destination;
  const [typed, setTyped] = useState({
    atOnce: `${limits.at_once ?? ""}`,
    requests: `${limits.rate?.requests ?? ""}`,
    per: (limits.rate ?? usual_rate)?.per ?? "second",
  });
  const [atOnce, requests] = [typed.atOnce.trim(), typed.requests.trim()];
  const save = useMutation({
    mutationFn: () =>
      commands.saveLimits(name, {
        at_once: atOnce ? Number(atOnce) : null,
        rate: requests ? { requests: Number(requests), per: typed.per } : null,
      }),
    onSuccess: useClose(),
  });
  const field = fieldsOf(typed, setTyped, [save]);
  const fault = (text: string) => !/^\d{0,9}$/.test(text) && "Type a whole number.";
  const checked = (text: string) =>
    ({ inputMode: "numeric", hint: fault(text), "aria-invalid": !!fault(text) }) as const;
  return (
    <Dialog
      title={`Limits for ${label}`}
      description="They hold for all workflows together. Leave a field empty to set no limit of your own."
      action="Save"
      disabled={!!(fault(atOnce) || fault(requests))}
      mutation={save}
    >
      <div className="pair">
        <TextField
          label="Most requests"
          placeholder={usual_rate ? `${usual_rate.requests} a ${usual_rate.per}, as usual` : "No limit"}
          {...checked(requests)}
          {...field("requests")}
        />
        <SelectField label="In" options={PERIODS} {...field("per")} />
        <TextField
          label="Most at once"
          placeholder={usual_at_once ? `${usual_at_once}, as usual` : "No limit"}
          {...checked(atOnce)}
          {...field("atOnce")}
        />
      </div>
    </Dialog>
  );
}
