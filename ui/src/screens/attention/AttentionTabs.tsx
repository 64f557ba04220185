// The switch between the parts of Needs attention.

import { useNavigate } from "@tanstack/react-router";
import { Segments } from "../../components";
import { useAsking } from "../../engine";

type Part = "all" | "open" | "answered";

export function AttentionTabs({ shown }: { shown: Part }) {
  const navigate = useNavigate();
  const open = useAsking("attention").data?.open_reviews;
  const show = (part: Part) =>
    void navigate(
      part === "all" ? { to: "/attention" } : { to: "/reviews", search: { answered: part === "answered" } },
    );
  return (
    <Segments
      label="Show"
      value={shown}
      options={{ all: "Overview", open: open ? `Reviews · ${open.toLocaleString()}` : "Reviews", answered: "Answered" }}
      onChange={show}
    />
  );
}
