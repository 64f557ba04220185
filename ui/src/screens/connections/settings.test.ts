import { expect, test } from "vitest";
import type { Connection, ConnectionForm, FormField, SftpConnection } from "../../bindings";
import { toSettings, toTyped } from "./settings";

const sftp: SftpConnection = {
  host: "files.example",
  port: 2222,
  username: "shop",
  password: null,
  private_key: null,
  passphrase: null,
  host_key: "SHA256:abc",
  folder: null,
};
const field = (name: string) =>
  ({ name, secret: /pass|private/.test(name), control: { type: name === "port" ? "port" : "text" } }) as FormField;
const form = { kind: "sftp", fields: Object.keys(sftp).map(field) } as ConnectionForm;
const typed = toTyped(form, {
  kind: "sftp",
  ...sftp,
  name: "depot",
  stored_secrets: ["password"],
  problem: null,
  updated_at: "",
});

test("opening and saving a connection changes nothing, and keeps its secrets", () => {
  expect(toSettings(form, typed)).toEqual({ kind: "sftp", ...sftp });
});

test("a new form starts with its fields' initial values", () => {
  const fields = [{ ...field("port"), initial: "587" }, { ...field("security"), initial: '"starttls"' }, field("host")];
  expect(toTyped({ ...form, fields })).toEqual({ port: "587", security: "starttls", host: undefined });
});

test("a secret goes exactly as typed, and other text without the spaces around it", () => {
  const settings = toSettings(form, { ...typed, host: " other.example ", port: "", password: " p ", passphrase: "" });
  expect(settings).toMatchObject({ host: "other.example", port: null, password: " p ", passphrase: "" });
});

test("a flag is saved as yes or no, and comes back as it was", () => {
  const flagged = { ...form, fields: [{ ...field("in_header"), control: { type: "flag" } } as FormField] };
  expect(toSettings(flagged, {})).toEqual({ kind: "sftp", in_header: false });
  const saved = { in_header: true } as unknown as Connection;
  expect(toSettings(flagged, toTyped(flagged, saved))).toEqual({ kind: "sftp", in_header: true });
});
