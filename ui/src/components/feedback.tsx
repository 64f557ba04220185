// What the window says when there is something to know, nothing to show, or nothing yet.

import { CircleAlert, CircleCheck, CircleHelp, Clock, Info, LoaderCircle, type LucideIcon, Search } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { asProblem } from "../engine";
import { Tile } from "./blocks";
import { Button } from "./controls";
import type { Tone } from "./status";
import "./feedback.css";

const ICONS: Record<Tone, LucideIcon> = {
  plain: Info,
  good: CircleCheck,
  bad: CircleAlert,
  doubt: CircleHelp,
  busy: Clock,
};

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "plain", icon: Icon = ICONS[tone], actions, children }: NoticeProps) {
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="notice-text">{children}</div>
      {actions && <div className="notice-actions inline">{actions}</div>}
    </div>
  );
}

export function NoticeEach({ tone, texts }: { tone: Tone; texts: string[] }) {
  return texts.map((text) => <Notice key={text} tone={tone} children={text} />);
}

/** A word on what came of a press. It is there while empty too, so that a screen reader notices the change. */
export function Done({ when, children }: { when: boolean | undefined; children: string }) {
  return <span className="soft" role="status" children={when && children} />;
}

/** Why something that was asked for did not happen. Shows nothing without an error. */
export function Refusal({ error }: { error: unknown }) {
  return error ? <Notice tone="bad">{asProblem(error).detail}</Notice> : null;
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps) {
  return (
    <div className="empty stack tight">
      <Tile className="tile empty-icon" icon={Icon} />
      <h2>{title}</h2>
      <div className="soft stack tight">{children}</div>
      {actions && <div className="inline">{actions}</div>}
    </div>
  );
}

export function Loading({ children = "Loading…" }: { children?: string }) {
  return (
    <div className="loading inline faint" role="status">
      <LoaderCircle className="spin" />
      {children}
    </div>
  );
}

const SLOW_SEARCH_MS = 5_000;

function Searching() {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), SLOW_SEARCH_MS);
    return () => clearTimeout(timer);
  }, []);
  return isSlow ? (
    <Loading>Still looking. Just after an upgrade, a search can take some minutes.</Loading>
  ) : (
    <Loading />
  );
}

interface Asked<T> {
  data: T | undefined;
  error: unknown;
  refetch: () => unknown;
}

interface LoadedProps<T> {
  query: Asked<T>;
  /** A search that the engine cannot use yet is no failure: it is still being typed. */
  isSearch?: boolean;
  children: (data: T) => ReactNode;
}

/** Shows a query's answer once there is one, and until then that it is loading or why it failed. */
export function Loaded<T>({ query, isSearch, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return isSearch ? <Searching /> : <Loading />;
  const { status, detail } = asProblem(query.error);
  if (isSearch && status === 422) {
    return (
      <Empty icon={Search} title="What are you looking for?">
        <p>{detail}</p>
      </Empty>
    );
  }
  return (
    <Empty
      icon={CircleAlert}
      title="This could not be shown"
      actions={<Button onClick={() => query.refetch()}>Try again</Button>}
    >
      <p>{detail}</p>
    </Empty>
  );
}
