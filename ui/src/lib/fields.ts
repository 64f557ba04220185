// Ties the fields of a form to one object that holds what is typed.

/** Gives each field its `value` and `onChange`. An edit forgets what came of the mutations, as that no longer holds. */
export function fieldsOf<Typed>(typed: Typed, set: (typed: Typed) => void, mutations: { reset: () => void }[]) {
  return <Name extends keyof Typed>(name: Name) => ({
    value: typed[name],
    onChange: (value: Typed[Name]) => {
      for (const mutation of mutations) mutation.reset();
      set({ ...typed, [name]: value });
    },
  });
}
