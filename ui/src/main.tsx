// Starts the window: first the engine's session, then the screens.

import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./styles/tokens.css";
import "./styles/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { createRoot } from "react-dom/client";
import { queryClient } from "./engine";
import { router } from "./router";
import { Startup } from "./shell/Startup";

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Startup>
      <RouterProvider router={router} />
    </Startup>
  </QueryClientProvider>,
);
