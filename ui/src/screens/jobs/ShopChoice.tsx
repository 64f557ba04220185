// Asks which store a job's items belong to, when there is more than one.

import { SelectField } from "../../components";
import { useShops } from "../../engine";

export function ShopChoice({ value, onChange }: { value: string; onChange: (shop: string) => void }) {
  const shops = useShops();
  if (shops.length < 2) return null;
  return (
    <SelectField
      label="The store that they belong to"
      required
      value={value}
      options={{ "": "Choose a store", ...Object.fromEntries(shops.map((name) => [name, name])) }}
      onChange={onChange}
    />
  );
}
