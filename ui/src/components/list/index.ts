// Lists, with their filters and search.

export * from "./choice";
export * from "./ChosenBar";
export * from "./FilterMenu";
export * from "./ListSearch";
export * from "./LiveList";
export * from "./Table";
export * from "./TimeFilter";
