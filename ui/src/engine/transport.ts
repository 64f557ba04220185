// The one way from the screens to the core. Every function of `bindings.ts` ends here.

import { invoke as invokeTauri } from "@tauri-apps/api/core";

/** Calls a command by its name. It rejects with a `Problem`. */
export function invoke<Answer>(command: string, given?: Record<string, unknown>): Promise<Answer> {
  return invokeTauri(command, given);
}
