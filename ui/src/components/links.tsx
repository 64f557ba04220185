// Links from one screen to another.

import { Link, type LinkComponent } from "@tanstack/react-router";
import type { ReactNode } from "react";

export const TextLink: LinkComponent<"a"> = (props) => <Link className="link" {...props} />;

export const ButtonLink: LinkComponent<"a"> = (props) => <Link className="button" {...props} />;

export function RunLink({ id, ...rest }: { id: string; className?: string; children: ReactNode }) {
  return <TextLink to="/runs/$id" params={{ id }} {...rest} />;
}
