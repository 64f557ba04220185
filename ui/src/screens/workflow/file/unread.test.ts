import { expect, test } from "vitest";
import { read, withValue } from "./json";
import type { WorkflowFile } from "./tree";
import { outlasting } from "./unread";

const file = read(
  `{ "steps": [{ "id": "crm", "kind": "http_request", "url": "a", "json": { "id": 1 } }] }`,
) as WorkflowFile;
const unread = [{ step: "crm", path: ["json"], text: "{" }];

test("invalid JSON outlasts a change to another field", () => {
  expect(outlasting(unread, file, withValue(file, ["steps", 0, "url"], "b"))).toEqual(unread);
});

test("it goes with its field's value, and with its step", () => {
  expect(outlasting(unread, file, withValue(file, ["steps", 0, "json"], undefined))).toEqual([]);
  expect(outlasting(unread, file, withValue(file, ["steps", 0], undefined))).toEqual([]);
});
