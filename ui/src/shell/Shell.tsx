// What surrounds every screen: the sidebar, the command palette and the link to the engine.

import { Link, Outlet, useCanGoBack, useLocation, useRouter } from "@tanstack/react-router";
import { ArrowLeft, ArrowRight, ChevronsUpDown, FlaskConical, Laptop, Search, Server } from "lucide-react";
import { useEffect } from "react";
import icon from "../../../icons/icon.svg";
import { Button, DialogButton, Notice, useDialog } from "../components";
import { asProblem, ROLES, useAsking, useFailingFeeds, useLiveUpdates, useSession } from "../engine";
import { reopen } from "../screens/engines/ConnectDialog";
import { EnginesDialog } from "../screens/engines/EnginesDialog";
import { PracticePanel } from "../screens/practice/PracticePanel";
import { PALETTE_KEYS, useKeys } from "./keys";
import { useLinks } from "./links";
import { Palette } from "./Palette";
import { usePlaces } from "./places";
import { RestoreNotice } from "./RestoreNotice";
import "./Shell.css";

export function Shell() {
  const palette = useDialog(() => <Palette />);
  const disconnected = useLiveUpdates();
  const { pathname } = useLocation();
  const welcoming = useSession().first_start && ["/", "/welcome"].includes(pathname);
  // Once the token is refused, what it read must not stay on screen. The page that loads instead says why.
  useEffect(() => void (asProblem(disconnected).status === 401 && reopen()), [disconnected]);
  useKeys(palette.open);
  useLinks();
  return (
    <div className="shell">
      {!welcoming && <Sidebar onSearch={() => palette.open()} />}
      <main className="main column grow">
        {disconnected !== null && (
          <Notice tone="bad">
            {asProblem(disconnected).detail} What you see may be out of date. Reprise keeps trying.
          </Notice>
        )}
        <RestoreNotice />
        <Outlet />
      </main>
      {palette.shown}
    </div>
  );
}

function Sidebar({ onSearch }: { onSearch: () => void }) {
  const { history } = useRouter();
  const canGoBack = useCanGoBack();
  const { practice, remote, identity } = useSession();
  const attention = useAsking("attention").data;
  const failingFeeds = useFailingFeeds();
  // The reviews are a part of Needs attention.
  const places = usePlaces().filter(({ to }) => to !== "/reviews");
  const inReviews = useLocation().pathname === "/reviews";
  return (
    <aside className="sidebar column">
      <div className="brand">
        <img src={icon} alt="" />
        <span className="grow">Reprise</span>
        <Button look="quiet" icon={ArrowLeft} aria-label="Back" disabled={!canGoBack} onClick={() => history.back()} />
        <Button look="quiet" icon={ArrowRight} aria-label="Forward" onClick={() => history.forward()} />
      </div>
      <button type="button" className="place inline hoverable" onClick={onSearch}>
        <Search />
        <span className="grow">Search</span>
        <kbd>{PALETTE_KEYS}</kbd>
      </button>
      <nav aria-label="Screens">
        {places.map(({ to, label, icon: Icon }) => (
          <Link
            key={to}
            to={to}
            className="place inline hoverable"
            aria-current={inReviews && to === "/attention" ? "page" : undefined}
          >
            <Icon />
            <span className="grow clip">{label}</span>
            {to === "/attention" && <Count number={(attention?.count ?? 0) + failingFeeds.length} />}
          </Link>
        ))}
      </nav>
      {practice && <PracticePanel />}
      <DialogButton
        look="quiet"
        className="engine-shown"
        icon={practice ? FlaskConical : remote === null ? Laptop : Server}
        title="Choose an engine"
        dialog={<EnginesDialog />}
      >
        <span className="grow two-lines">
          <span className="clip">{remote ?? (practice ? "Practice engine" : "This computer")}</span>
          {remote !== null && (
            <span className="clip small faint">
              {ROLES[identity.role].label} · {identity.name}
            </span>
          )}
        </span>
        <ChevronsUpDown />
      </DialogButton>
    </aside>
  );
}

function Count({ number }: { number: number }) {
  if (!number) return null;
  return (
    <span className="place-count figures" data-tone="bad">
      {number > 999 ? "999+" : number}
    </span>
  );
}
