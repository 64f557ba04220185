// Times, durations and counts as a person reads them.

const clockFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const dayFormat = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
const yearFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** "14:02:11", in local time. */
export function clock(at: string): string {
  return clockFormat.format(new Date(at));
}

/** "Today 14:02:11", "Yesterday 09:30:00", "3 Mar 14:02:11". */
export function moment(at: string, now = new Date()): string {
  const date = new Date(at);
  const midnight = (day: Date) => new Date(day).setHours(0, 0, 0, 0);
  const daysAhead = Math.round((midnight(date) - midnight(now)) / 86_400_000);
  const dated = date.getFullYear() === now.getFullYear() ? dayFormat : yearFormat;
  return `${["Yesterday", "Today", "Tomorrow"][daysAhead + 1] ?? dated.format(date)} ${clock(at)}`;
}

/** The same inside a sentence: "today 14:02:11". */
export function momentInSentence(at: string): string {
  return moment(at).replace(/^(Yesterday|Today|Tomorrow)/, (day) => day.toLowerCase());
}

/** "2026-03-03 13:02:11.250 UTC". */
export function utc(at: string): string {
  return new Date(at).toISOString().replace("T", " ").replace("Z", " UTC");
}

/** "45 ms", "14.3 s", "2 min 5 s", "3 h 20 min", "2 d 4 h". */
export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.max(0, Math.round(milliseconds))} ms`;
  if (milliseconds < 59_950) return `${Math.round(milliseconds / 100) / 10} s`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 3600) return inTwoUnits(seconds, 60, "min", "s");
  if (seconds < 86_400) return inTwoUnits(Math.floor(seconds / 60), 60, "h", "min");
  return inTwoUnits(Math.floor(seconds / 3600), 24, "d", "h");
}

function inTwoUnits(amount: number, perLarge: number, large: string, small: string): string {
  const rest = amount % perLarge;
  return `${Math.floor(amount / perLarge)} ${large}${rest ? ` ${rest} ${small}` : ""}`;
}

/** How long something took, or nothing until it has ended. */
export function took({ started_at, ended_at }: { started_at: string | null; ended_at: string | null }): string {
  return started_at && ended_at ? duration(Date.parse(ended_at) - Date.parse(started_at)) : "";
}

/** "1 run", "1,200 runs". */
export function count(number: number, one: string, many = `${one}s`): string {
  return `${number.toLocaleString()} ${number === 1 ? one : many}`;
}

/** "47 succeeded · 2 failed". Whatever there is none of is left out. */
export function breakdown(parts: Record<string, number | undefined>): string {
  return Object.entries(parts)
    .flatMap(([words, number = 0]) => (number > 0 ? `${number.toLocaleString()} ${words}` : []))
    .join(" · ");
}

/** "lantern-goods" for lantern-goods.myshopify.com. */
export function shopName(address: string): string {
  return address.replace(/\.myshopify\.com$/, "");
}

/** A call from another system has a topic that names its workflow, and says nothing to a person. */
export function topicName(topic: string): string {
  return topic.startsWith("hooks/") ? "Incoming call" : topic;
}

/** "Item 3", or "Item 3.1" in nested loops. People count from 1. */
export function itemName(item: number[]): string {
  return item.length ? `Item ${item.map((index) => index + 1).join(".")}` : "";
}

/** "Order #1001, Order #1002 and 38 more". */
export function someOf(names: string[], most: number, total = names.length): string {
  const named = names.slice(0, most);
  return named.join(", ") + (total > named.length ? ` and ${(total - named.length).toLocaleString()} more` : "");
}
