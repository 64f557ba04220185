// What the screens are built from. Their style sheets apply in this order, and before any screen's own.

export * from "./controls";
export * from "./feedback";
export * from "./Screen";
export * from "./status";
export * from "./blocks";
export * from "./counts/Figures";
export * from "./FileField";
export * from "./icon";
export * from "./links";
export * from "./counts/Meter";
export * from "./time";
export * from "./ToCopy";
export * from "./overlay/ActionMenu";
export * from "./overlay/ActiveOption";
export * from "./overlay/CommandDialog";
export * from "./overlay/Dialog";
export * from "./overlay/mark";
export * from "./overlay/opening";
export * from "./payload/ExhibitView";
export * from "./payload/Payload";
