// Links from one screen to another.

import { Link, type LinkComponent } from "@tanstack/react-router";
import type { ReactNode } from "react";

export const TextLink: LinkComponent<"a"> = (props) => <Link className="link" {...props} />;

export const ButtonLink: LinkComponent<"a"> = (props) => <Link className="button" {...props} />;

export function RunLink({ id, ...rest }: { id: string; className?: string; children: ReactNode }) {
  return <TextLink to="/runs/$id" params={{ id }} {...rest} />;
}

/** Leads to the page of an order, a customer or a product. Without a record it is only its words. */
export function RecordLink({ record, ...rest }: { record: string | null; className?: string; children: ReactNode }) {
  return record ? <TextLink to="/records/$key" params={{ key: record }} {...rest} /> : rest.children;
}
