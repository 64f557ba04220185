// A button that fills a field with the text of a key's file.

import { useMutation } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { useRef } from "react";
import { Button } from "../../components";

/** Far more than any key, and far less than a file that would stall the window. */
const MOST_BYTES = 100_000;

export function KeyFile({ onRead }: { onRead: (text: string) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const read = useMutation({
    mutationFn: (file: File) => (file.size > MOST_BYTES ? Promise.reject(new Error()) : file.text()),
    onSuccess: (text) => onRead(text),
  });
  return (
    <span className="inline">
      <Button icon={FolderOpen} onClick={() => input.current?.click()}>
        Choose its file…
      </Button>
      <span className="small toned" data-tone={read.isError ? "bad" : "plain"} role="status">
        {read.variables && `${read.variables.name}${read.isError ? " cannot be read as a key." : ""}`}
      </span>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) read.mutate(target.files[0]);
          // Or choosing the same file again would do nothing.
          target.value = "";
        }}
      />
    </span>
  );
}
