import { expect, test } from "vitest";
import type { ConnectionForm, FormField, SftpConnection } from "../../bindings";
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
const form: ConnectionForm = { kind: "sftp", label: "SFTP server", icon: "", fields: Object.keys(sftp).map(field) };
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
