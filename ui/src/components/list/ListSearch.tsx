// The search box of a list whose search lives in the address.

import { useEffect, useEffectEvent, useState } from "react";
import { useSettled } from "../../lib/hooks";
import { SearchBox } from "../controls";

interface ListSearchProps {
  placeholder: string;
  value: string | undefined;
  onSearch: (text: string | undefined) => void;
}

export function ListSearch({ placeholder, value = "", onSearch }: ListSearchProps) {
  const [typed, setTyped] = useState(value);
  const [followed, setFollowed] = useState(value);
  const settled = useSettled(typed);
  if (followed !== value) {
    setFollowed(value);
    if (value !== settled) setTyped(value);
  }
  const search = useEffectEvent((text: string) => {
    if (text !== value) onSearch(text || undefined);
  });
  useEffect(() => search(settled), [settled]);
  return <SearchBox placeholder={placeholder} value={typed} onChange={setTyped} data-key="/" />;
}
