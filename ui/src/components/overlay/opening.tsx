// Opening and closing a dialog. It exists only while it is open, and so starts afresh each time.

import { type ComponentProps, createContext, type ReactNode, use, useState } from "react";
import { Button } from "../controls";

const Close = createContext(null as unknown as () => void);

/** Closes the dialog that this is called in. */
export function useClose(): () => void {
  return use(Close);
}

/** A dialog about whatever it is opened with. `shown` goes wherever it is to be drawn. */
export function useDialog<Subject = void>(draw: (subject: Subject) => ReactNode) {
  const [opened, setOpened] = useState<{ subject: Subject }>();
  return {
    open: (subject: Subject) => setOpened({ subject }),
    shown: opened && <Close value={() => setOpened(undefined)}>{draw(opened.subject)}</Close>,
  };
}

/** Likewise for several, of which one is opened by its name. */
export function useDialogs<Name extends string>(dialogs: Record<Name, ReactNode>) {
  return useDialog((name: Name) => dialogs[name]);
}

export function DialogButton({ dialog, ...button }: ComponentProps<typeof Button> & { dialog: ReactNode }) {
  const { open, shown } = useDialog(() => dialog);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => open()} {...button} />
      {shown}
    </>
  );
}
