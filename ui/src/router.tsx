// Every screen's address. Filters live in the address, so that back and forward bring them along.

import { createHashHistory, createRootRoute, createRoute, createRouter, Navigate } from "@tanstack/react-router";
import * as v from "valibot";
import { useSession } from "./engine";
import { AttentionScreen } from "./screens/attention/AttentionScreen";
import { CompareScreen } from "./screens/compare/CompareScreen";
import { ConnectionsScreen } from "./screens/connections/ConnectionsScreen";
import { DeliveriesScreen, DELIVERY_OUTCOMES } from "./screens/deliveries/DeliveriesScreen";
import { ITEM_STATES, JobScreen } from "./screens/jobs/JobScreen";
import { JobsScreen } from "./screens/jobs/JobsScreen";
import { OperationsScreen } from "./screens/operations/OperationsScreen";
import { PracticeScreen } from "./screens/practice/PracticeScreen";
import { ReviewsScreen } from "./screens/reviews/ReviewsScreen";
import { RunScreen } from "./screens/run/RunScreen";
import { runsSearch } from "./screens/runs/filter";
import { RunsScreen } from "./screens/runs/RunsScreen";
import { SettingsScreen } from "./screens/settings/SettingsScreen";
import { ConnectScreen } from "./screens/start/ConnectScreen";
import { WelcomeScreen } from "./screens/start/WelcomeScreen";
import { TeamScreen } from "./screens/team/TeamScreen";
import { WorkflowScreen } from "./screens/workflow/WorkflowScreen";
import { WorkflowsScreen } from "./screens/workflows/WorkflowsScreen";
import { Crash } from "./shell/Crash";
import { Shell } from "./shell/Shell";

const root = createRootRoute({ component: Shell });
const getParentRoute = () => root;
const text = v.optional(v.string());

function Home() {
  return <Navigate to={useSession().first_start ? "/welcome" : "/attention"} replace />;
}

// Routes are listed apart from `addChildren`, inside which their parameters would lose their types.
const routes = [
  createRoute({ getParentRoute, path: "/", component: Home }),
  createRoute({ getParentRoute, path: "/welcome", component: WelcomeScreen }),
  createRoute({ getParentRoute, path: "/connect", component: ConnectScreen }),
  createRoute({ getParentRoute, path: "/attention", component: AttentionScreen }),
  createRoute({ getParentRoute, path: "/runs", component: RunsScreen, validateSearch: runsSearch }),
  createRoute({ getParentRoute, path: "/runs/$id", component: RunScreen }),
  createRoute({
    getParentRoute,
    path: "/compare",
    component: CompareScreen,
    validateSearch: v.object({ left: v.string(), right: text }),
  }),
  createRoute({
    getParentRoute,
    path: "/deliveries",
    component: DeliveriesScreen,
    validateSearch: v.object({ q: text, outcome: v.optional(v.picklist(DELIVERY_OUTCOMES)) }),
  }),
  createRoute({ getParentRoute, path: "/workflows", component: WorkflowsScreen }),
  createRoute({
    getParentRoute,
    path: "/workflows/$id",
    component: WorkflowScreen,
    validateSearch: v.object({ step: text, fromRun: text }),
  }),
  createRoute({
    getParentRoute,
    path: "/reviews",
    component: ReviewsScreen,
    validateSearch: v.object({ answered: v.optional(v.boolean()) }),
  }),
  createRoute({
    getParentRoute,
    path: "/operations",
    component: OperationsScreen,
    validateSearch: v.object({ q: text }),
  }),
  createRoute({ getParentRoute, path: "/jobs", component: JobsScreen }),
  createRoute({
    getParentRoute,
    path: "/jobs/$id",
    component: JobScreen,
    validateSearch: v.object({ state: v.optional(v.picklist(ITEM_STATES)) }),
  }),
  createRoute({ getParentRoute, path: "/connections", component: ConnectionsScreen }),
  createRoute({
    getParentRoute,
    path: "/team",
    component: TeamScreen,
    validateSearch: v.object({ audit: v.optional(v.boolean()) }),
  }),
  createRoute({ getParentRoute, path: "/settings", component: SettingsScreen }),
  createRoute({ getParentRoute, path: "/practice", component: PracticeScreen }),
] as const;

export const router = createRouter({
  routeTree: root.addChildren(routes),
  history: createHashHistory(),
  defaultErrorComponent: Crash,
  defaultRemountDeps: ({ params }): unknown => params,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
