// The practice shop's state and switches.

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { commands, type Mood, type Service } from "../../bindings";

export const SERVICES: Record<Service, string> = {
  store: "Store",
  crm: "CRM",
  warehouse: "Warehouse",
  chat: "Chat",
  sheets: "Sheet",
};

export const MOODS: Record<Mood, string> = {
  normal: "Normal",
  down: "Down",
  bad_gateway: "Bad gateway",
  throttling: "Throttling",
  loses_answers: "Loses its answers",
};

const queryKey = ["practice"];

export function usePractice() {
  const client = useQueryClient();
  // The shop changes without the engine recording anything, so it is asked on a timer.
  const state = useQuery({ queryKey, queryFn: commands.practiceState, refetchInterval: 1000 });
  const { mutate } = useMutation({
    mutationFn: ([service, mood]: [Service, Mood]) => commands.setMood(service, mood),
    onSuccess: () => client.invalidateQueries({ queryKey }),
  });
  return { state, setMood: (service: Service, mood: Mood) => mutate([service, mood]) };
}
