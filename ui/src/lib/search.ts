// Searching a short list by plain words, and listing it under headings.

interface Searchable {
  label: string;
  about: string;
  heading?: string;
  /** Further words that find it, and are not shown. */
  keywords?: string;
}

/** The entries that have every word: first those whose label begins so, and last those that only mention it. */
export function matching<T extends Searchable>(entries: T[], typed: string): T[] {
  const phrase = typed.trim().toLowerCase();
  const hasAll = (text: string) => phrase.split(/\s+/).every((word) => text.toLowerCase().includes(word));
  const tests = [
    ({ label }: T) => label.toLowerCase() === phrase,
    ({ label }: T) => label.toLowerCase().startsWith(phrase),
    ({ label }: T) => hasAll(label),
    ({ label, about, heading = "", keywords = "" }: T) => hasAll(`${label} ${heading} ${about} ${keywords}`),
  ];
  return [...new Set(tests.flatMap((passes) => entries.filter(passes)))];
}

/** The headings come in the order of their first entries, so the best match stays on top. */
export function byHeading<T extends { heading: string }>(entries: T[]): [string, T[]][] {
  const headings = new Set(entries.map(({ heading }) => heading));
  return [...headings].map((heading) => [heading, entries.filter((entry) => entry.heading === heading)]);
}
