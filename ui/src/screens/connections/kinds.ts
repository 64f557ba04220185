// The form of each kind of connection, and the way from its fields to the engine's settings and back.

import { Database, Folder, KeyRound, type LucideIcon, Mail, Server, ServerCog, ShoppingBag } from "lucide-react";
import type { Connection, ConnectionSettings, EventSource, Security } from "../../bindings";

export type Kind = ConnectionSettings["kind"];

export interface FieldSpec<Name = string> {
  name: Name;
  label: string;
  type?: "port";
  /** The values to choose from, each with its words. */
  options?: Record<string, string>;
  /** Shown only while another field has this value. */
  when?: [Name, string];
  secret?: boolean;
  multiline?: boolean;
  required?: boolean;
  /** The engine sends no stored secret to a new one. */
  isAddress?: boolean;
  /** Folded away, as few people need it. */
  rare?: boolean;
  initial?: string;
  placeholder?: string;
  hint?: string;
}

interface KindSpec<Name = string> {
  label: string;
  icon: LucideIcon;
  fields: FieldSpec<Name>[];
}

const host = { name: "host", label: "Server", required: true, isAddress: true, placeholder: "example.com" } as const;
const port = { name: "port", label: "Port", type: "port" } as const;
const SECURITY: Record<Security, string> = { starttls: "STARTTLS", tls: "TLS from the start", none: "None" };
const security = { name: "security", label: "Encryption", options: SECURITY, initial: "starttls" } as const;
const EVENTS: Record<EventSource | "", string> = {
  polling: "Reprise asks every minute",
  webhooks: "Webhooks, to a public address",
  "": "Webhooks that I set up myself",
};
const username = { name: "username", label: "User name" } as const;
const password = { name: "password", label: "Password", secret: true } as const;
const folder = { name: "folder", label: "Folder", hint: "Steps cannot leave it." } as const;
const certificate = {
  name: "certificate",
  label: "Certificate to trust (PEM)",
  multiline: true,
  rare: true,
  hint: "Only for a server that no public authority vouches for.",
} as const;

const CHECKED_KINDS: { [K in Kind]: KindSpec<keyof Extract<ConnectionSettings, { kind: K }>> } = {
  shopify: {
    label: "Shopify store",
    icon: ShoppingBag,
    fields: [
      { name: "shop", label: "Store address", required: true, isAddress: true, placeholder: "example.myshopify.com" },
      { name: "client_id", label: "Client id", hint: "From the app's Settings." },
      { name: "client_secret", label: "Client secret", secret: true, hint: "From the same page." },
      {
        name: "access_token",
        label: "Access token",
        secret: true,
        hint: "If your app has one instead of a client id.",
      },
      {
        name: "events",
        label: "How events arrive",
        options: EVENTS,
        initial: "polling",
        hint: "Asking works anywhere, also on a laptop.",
      },
      {
        name: "public_url",
        label: "This engine's public address",
        when: ["events", "webhooks"],
        required: true,
        placeholder: "https://reprise.example.com",
      },
      {
        name: "webhook_key",
        label: "The store's webhook key",
        secret: true,
        rare: true,
        hint: "For webhooks made in the store's admin, under Settings, Notifications.",
      },
      {
        name: "previous_client_secret",
        label: "Previous client secret",
        secret: true,
        rare: true,
        hint: "Also accepted while you change secrets.",
      },
      { name: "api_version", label: "API version", rare: true },
      { name: "api_url", label: "API address", rare: true, isAddress: true, hint: "Stands in for the store's own." },
    ],
  },
  smtp: {
    label: "Mail server (SMTP)",
    icon: Mail,
    fields: [
      host,
      { ...port, required: true, initial: "587" },
      security,
      { name: "from", label: "Send as", required: true, placeholder: "shop@example.com" },
      username,
      password,
      certificate,
    ],
  },
  sftp: {
    label: "SFTP server",
    icon: ServerCog,
    fields: [
      host,
      { ...port, placeholder: "22" },
      { ...username, required: true },
      password,
      { name: "host_key", label: "Host key", placeholder: "SHA256:…", hint: "Test the connection to see it." },
      folder,
      { name: "private_key", label: "Private key", secret: true, multiline: true, rare: true },
      { name: "passphrase", label: "The key's passphrase", secret: true, rare: true },
    ],
  },
  ftp: {
    label: "FTP or FTPS server",
    icon: Server,
    fields: [
      host,
      { ...port, placeholder: "21" },
      { ...username, required: true },
      password,
      security,
      folder,
      certificate,
    ],
  },
  s3: {
    label: "S3 bucket",
    icon: Database,
    fields: [
      { name: "bucket", label: "Bucket", required: true, isAddress: true },
      { name: "region", label: "Region", placeholder: "us-east-1" },
      { name: "access_key_id", label: "Access key id", required: true },
      { name: "secret_access_key", label: "Secret access key", secret: true },
      { name: "endpoint", label: "Address", isAddress: true, hint: "Only for a store other than Amazon's." },
    ],
  },
  folder: { label: "Folder on this computer", icon: Folder, fields: [{ name: "path", label: "Path", required: true }] },
  secret: {
    label: "Secret",
    icon: KeyRound,
    fields: [{ name: "value", label: "Value", secret: true, hint: "An API key, say. Steps use it by its name." }],
  },
};

export const KINDS: Record<Kind, KindSpec> = CHECKED_KINDS;

/** Fields by name, as typed. A secret that is absent keeps its stored value, and an empty one removes it. */
export type Typed = Record<string, string | undefined>;

export function toTyped(kind: Kind, saved?: Connection): Typed {
  const values = new Map<string, unknown>(Object.entries(saved ?? {}));
  return Object.fromEntries(
    KINDS[kind].fields.map(({ name, initial }) => {
      const value = values.get(name);
      return [name, typeof value === "string" || typeof value === "number" ? `${value}` : saved ? undefined : initial];
    }),
  );
}

export function toSettings(kind: Kind, typed: Typed): ConnectionSettings {
  const fields = KINDS[kind].fields.map(({ name, secret, type }) => {
    if (secret) return [name, typed[name] ?? null];
    const text = typed[name]?.trim() || null;
    return [name, text && type === "port" ? Number(text) : text];
  });
  return { kind, ...Object.fromEntries(fields) } as ConnectionSettings;
}

/** Whether what is typed leads elsewhere than the saved connection does. */
export function hasMoved(saved: Connection, typed: Typed): boolean {
  const before = toTyped(saved.kind, saved);
  return KINDS[saved.kind].fields.some(
    ({ name, isAddress }) => isAddress && (typed[name]?.trim() ?? "") !== (before[name] ?? ""),
  );
}

/** The field that the engine's refusal is about, with the rest of its words. */
export function faultIn(kind: Kind, detail: string): { field: FieldSpec; words: string } | undefined {
  const [, name, first = "", rest = ""] = /^At (\w+): (.)(.*)$/s.exec(detail) ?? [];
  const field = KINDS[kind].fields.find((field) => field.name === name);
  return field && { field, words: first.toUpperCase() + rest };
}

/** What tells a saved connection from others of its kind. */
export function whereTo(saved: Connection): string {
  const first = KINDS[saved.kind].fields[0];
  return (first && toTyped(saved.kind, saved)[first.name]) ?? `{{ secrets.${saved.name} }}`;
}
