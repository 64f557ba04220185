// The practice shop's switches, at hand on every screen.

import { useMutation } from "@tanstack/react-query";
import { FlaskConical, Send } from "lucide-react";
import { commands } from "../../bindings";
import { Button, Refusal, Select, TextButton } from "../../components";
import { useSession } from "../../engine";
import { reopen } from "../engines/ConnectDialog";
import { MOODS, SERVICES, usePractice } from "./practice";
import "./practice.css";

/** The smallest window has no room for more. */
const AT_HAND = ["store", "crm"] as const;

export function PracticePanel() {
  const { state, setMood } = usePractice();
  const send = useMutation({ mutationFn: commands.sendOrder });
  const { practice_only } = useSession();
  const leave = useMutation({ mutationFn: () => commands.choosePractice(false), onSuccess: reopen });
  return (
    <section className="practice-panel stack tight" data-tone="doubt" aria-label="Practice mode">
      <div>
        <h2 className="inline">
          <FlaskConical />
          Practice mode
        </h2>
        <p className="small soft" role="status">
          {send.data ? `Order ${send.data} was sent.` : "No real store or data."}
        </p>
      </div>
      {AT_HAND.map((service) => (
        <label key={service} className="practice-switch small">
          <span>{SERVICES[service]}</span>
          <Select
            value={state.data?.[service] ?? "normal"}
            options={MOODS}
            onChange={(mood) => setMood(service, mood)}
          />
        </label>
      ))}
      <Button icon={Send} onClick={() => send.mutate()}>
        Send an order
      </Button>
      {practice_only ? (
        <TextButton onClick={() => void commands.quit()}>Quit the practice shop</TextButton>
      ) : (
        <TextButton onClick={() => leave.mutate()}>Leave the practice shop</TextButton>
      )}
      <Refusal error={send.error} />
    </section>
  );
}
