// What becomes of Reprise when its window closes, and whether it starts at login.

import { useMutation } from "@tanstack/react-query";
import { Power } from "lucide-react";
import { commands } from "../../bindings";
import { Button, Checkbox, Intro, Refusal } from "../../components";
import { useAskingOnce } from "../../engine";

export function BackgroundCard() {
  const { data, refetch } = useAskingOnce("background");
  const change = useMutation({ mutationFn: commands.startAtLogin, onSettled: () => refetch() });
  if (!data) return null;
  return (
    <section className="card padded stack">
      <Intro title="On this computer">
        {data.has_tray
          ? "When you close the window, Reprise goes on running in the tray."
          : "This desktop has no tray, so closing the window quits Reprise. Minimise it to keep workflows running."}{" "}
        Quitting lets the steps under way finish, and the rest go on at the next start.
      </Intro>
      <div className="inline">
        <Checkbox className="inline grow" checked={data.starts_at_login} onChange={(on) => change.mutate(on)}>
          Start Reprise when I log in
        </Checkbox>
        <Button icon={Power} onClick={() => void commands.quit()}>
          Quit Reprise
        </Button>
      </div>
      <Refusal error={change.error} />
    </section>
  );
}
