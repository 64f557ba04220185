// Lists, with their filters and search.

export * from "./FilterMenu";
export * from "./ListSearch";
export * from "./LiveList";
export * from "./Table";
