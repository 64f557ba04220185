import { expect, test } from "vitest";

// A sheet that nothing imports breaks no build, only its screen.
test("every style sheet is imported", () => {
  const sheets = Object.keys(import.meta.glob("/src/**/*.css"));
  const sources = import.meta.glob<string>("/src/**/*.tsx", { query: "?raw", import: "default", eager: true });
  const imported = Object.entries(sources).flatMap(([file, text]) =>
    [...text.matchAll(/^import "(\..*\.css)";$/gm)].map(([, path = ""]) => new URL(path, `file://${file}`).pathname),
  );
  expect([...new Set(imported)].sort()).toEqual(sheets.sort());
});
