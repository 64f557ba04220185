// The screens that the sidebar, the command palette and the G keys lead to.

import {
  Activity,
  ChartColumn,
  CircleAlert,
  CircleHelp,
  FlaskConical,
  Inbox,
  Layers,
  Plug,
  Settings,
  ShieldCheck,
  Users,
  Workflow,
} from "lucide-react";
import { useMay, useSession } from "../engine";

const PLACES = [
  { to: "/attention", label: "Needs attention", icon: CircleAlert, key: "a" },
  { to: "/reviews", label: "Needs attention › Reviews", icon: CircleHelp, key: "n" },
  { to: "/runs", label: "Runs", icon: Activity, key: "r" },
  { to: "/workflows", label: "Workflows", icon: Workflow, key: "w" },
  { to: "/jobs", label: "Jobs", icon: Layers, key: "j" },
  { to: "/reports", label: "Reports", icon: ChartColumn, key: "f" },
  { to: "/deliveries", label: "Events received", icon: Inbox, key: "d" },
  { to: "/operations", label: "Done only once", icon: ShieldCheck, key: "o" },
  { to: "/connections", label: "Connections", icon: Plug, key: "c" },
  { to: "/team", label: "Team", icon: Users, key: "t" },
  { to: "/settings", label: "Settings", icon: Settings, key: "s" },
  { to: "/practice", label: "Practice shop", icon: FlaskConical, key: "p" },
] as const;

export function usePlaces() {
  const { practice } = useSession();
  const isAdmin = useMay("admin");
  return PLACES.filter(({ to }) => (to !== "/practice" || practice) && (to !== "/team" || isAdmin));
}
