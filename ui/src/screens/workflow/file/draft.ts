// One workflow being edited: its file, undo and redo, and the draft that saves itself.

import { commands, type Editing, type PublishedDraft, type SeenDraft, type StepChange } from "../../../bindings";
import { asProblem } from "../../../engine";
import { at, patched, type Path, read, write } from "./json";
import { find, type Step, type WorkflowFile } from "./tree";
import { isAt, type Meant, outlasting, type Unread } from "./unread";

const SAVE_AFTER_MS = 150;
const RETRY_AFTER_MS = 3000;
/** Typing in one field is one change to undo, until it pauses this long. */
const PAUSE_MS = 1000;
const MOST_UNDOS = 200;

/** What undo goes back to. */
interface Snapshot {
  file: WorkflowFile;
  unread: Unread[];
}

export interface DraftState extends Snapshot {
  text: string;
  baseVersion: number;
  /** Whether it differs from the version that it was made from. */
  changed: boolean;
  saving: boolean;
  /** Why the last save failed. */
  error: unknown;
  /** Why the core did not work out the last change that it was asked for. */
  refusal?: unknown;
  canUndo: boolean;
  canRedo: boolean;
}

/** The file with the step to rewrite in it, made from the draft as it is by then. Nothing if the step has gone. */
type Locate = (draft: WorkflowFile) => { file: WorkflowFile; path: Path } | undefined;

function byId(id: string): Locate {
  return (file) => {
    const path = find(file, id)?.path;
    return path && { file, path };
  };
}

const closing = new Map<string, Promise<unknown>>();

/** Waits for the last save of an editor that was just left, so that coming back finds it. */
export async function openEditing(id: string): Promise<Editing> {
  await closing.get(id);
  return commands.editing(id);
}

export class DraftSession {
  state: DraftState;
  readonly id: string;
  private published: { version: number; text: string | undefined };
  private draft: SeenDraft | null;
  private saved: { text: string; baseVersion: number };
  /** The drafts that were this editor's, which an answer that is on its way may still list. */
  private own = new Set<string>();
  private past: Snapshot[] = [];
  private future: Snapshot[] = [];
  private rewrites: Locate[] = [];
  /** Those of the rewrites that complete the change before them. */
  private completions = new WeakSet<Locate>();
  private typing = { field: "", at: 0 };
  private timer: ReturnType<typeof setTimeout> | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private listeners = new Set<() => void>();

  constructor({ card, published, drafts: [draft] }: Editing) {
    const file = read(draft?.file ?? published ?? "{}") as WorkflowFile;
    this.id = card.id;
    this.published = { version: card.version, text: published === null ? undefined : write(read(published)) };
    this.draft = draft ? { id: draft.id, revision: draft.revision } : null;
    this.saved = { text: write(file), baseVersion: draft?.base_version ?? card.version };
    const changed = draft !== undefined;
    this.state = {
      file,
      unread: [],
      ...this.saved,
      changed,
      saving: false,
      error: null,
      canUndo: false,
      canRedo: false,
    };
    if (draft) this.own.add(draft.id);
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  owns(draft: string): boolean {
    return this.own.has(draft);
  }

  /** `field` names what is being typed in. */
  edit(file: WorkflowFile, field = "") {
    if (file === this.state.file) return;
    this.advance({ file, unread: outlasting(this.state.unread, this.state.file, file) }, field);
  }

  /** A change that the core works out. Typing goes on meanwhile, and the core is then asked again. */
  async rewrite(locate: Locate, change: StepChange, onDone?: (step: Step) => void) {
    this.rewrites.push(locate);
    try {
      for (let asked; this.rewrites.includes(locate) && (asked = locate(this.state.file));) {
        const [draft, step] = [this.state.file, `/${asked.path.join("/")}`];
        const { items } = await commands.rewrite({ file: write(asked.file), step, change });
        if (draft !== this.state.file || !this.rewrites.includes(locate)) continue;
        const file = items.reduce(patched, asked.file);
        if (!this.completions.has(locate)) this.edit(file);
        else if (file !== draft) this.show({ file, unread: outlasting(this.state.unread, draft, file) });
        return onDone?.(at(this.state.file, asked.path) as Step);
      }
    } catch (refusal) {
      this.tell({ refusal });
    } finally {
      this.rewrites = this.rewrites.filter((other) => other !== locate);
    }
  }

  rewriteStep(id: string, change: StepChange, onDone?: () => void) {
    void this.rewrite(byId(id), change, onDone);
  }

  /** Has the core fill in what suits a step that was just added or given its action. The two are undone as one. */
  suit(id: string) {
    const locate = byId(id);
    this.completions.add(locate);
    void this.rewrite(locate, { kind: "suit", workflow: this.id });
  }

  /** Keeps text that is not valid JSON for a step's field or, with none, lets go of it. */
  keepUnread(step: string, path: Path, text: string | undefined, meant?: Meant) {
    const others = this.state.unread.filter((unread) => !isAt(unread, step, path));
    const unread = text === undefined ? others : [...others, { step, path, text, meant }];
    this.advance({ file: this.state.file, unread }, [step, ...path].join());
  }

  /** A change that is still with the core is the latest, and is called off. */
  undo = () => {
    const calledOff = this.rewrites.pop();
    if (!calledOff || this.completions.has(calledOff)) this.travel(this.past, this.future);
  };
  redo = () => this.travel(this.future, this.past);

  /** Goes on with this file, on top of that version. */
  restart(text: string, baseVersion: number) {
    this.tell({ baseVersion });
    this.advance({ file: read(text) as WorkflowFile, unread: [] });
  }

  /** Takes note of a newer version, and shows it unless there are changes here. */
  learn(version: number, text: string) {
    if (version <= this.published.version) return;
    this.published = { version, text: write(read(text)) };
    if (!this.state.changed) {
      this.past = [];
      this.tell({ baseVersion: version });
      this.show({ file: read(text) as WorkflowFile, unread: [] });
    }
  }

  publish(toWatch = false): Promise<PublishedDraft> {
    return this.inTurn(async () => {
      const publish = toWatch ? commands.publishDraftToWatch : commands.publishDraft;
      const published = await publish(this.id, { draft: await this.store(), author: null });
      this.draft = null;
      this.published = { version: published.version, text: write(read(published.file)) };
      this.tell({ baseVersion: published.version });
      this.show({ file: read(published.file) as WorkflowFile, unread: [] });
      return published;
    });
  }

  /** Deletes a workflow that was never published. */
  delete(): Promise<void> {
    clearTimeout(this.timer);
    return this.inTurn(() => this.discard());
  }

  /** A failure is shown, and does not reject. */
  save = () => {
    clearTimeout(this.timer);
    const saving = this.inTurn(async () => {
      const { text, baseVersion, changed } = this.state;
      if (text !== this.saved.text || baseVersion !== this.saved.baseVersion) {
        await (changed ? this.store() : this.discard());
      }
      this.tell({ saving: this.state.text !== this.saved.text, error: null });
    });
    const settled = saving.catch((error: unknown) => {
      this.tell({ error });
      const { status } = asProblem(error);
      if (status === 0 || status >= 500) this.timer = setTimeout(() => void this.save(), RETRY_AFTER_MS);
    });
    closing.set(this.id, settled);
    return settled;
  };

  private async store(): Promise<SeenDraft> {
    const { text, baseVersion } = this.state;
    const save = { draft: this.draft, base_version: baseVersion, file: text, author: null };
    const { draft } = await commands.saveDraft(this.id, save);
    // If the draft that this continued has moved on, it is now someone else's.
    if (this.draft) this.own.delete(this.draft.id);
    this.own.add(draft.id);
    this.saved = { text, baseVersion };
    return (this.draft = draft);
  }

  private async discard() {
    const { text, baseVersion } = this.state;
    const draft = this.draft;
    if (draft) {
      await commands.discardDraft(this.id, draft).catch((error: unknown) => {
        if (asProblem(error).status !== 409) throw error;
        this.own.delete(draft.id);
      });
    }
    this.draft = null;
    this.saved = { text, baseVersion };
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => null);
    return done;
  }

  private advance(next: Snapshot, field = "") {
    const goesOn = field !== "" && field === this.typing.field && Date.now() - this.typing.at < PAUSE_MS;
    if (!goesOn) this.past = [...this.past.slice(-MOST_UNDOS), this.snapshot()];
    this.future = [];
    this.show(next, field);
  }

  private travel(from: Snapshot[], to: Snapshot[]) {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push(this.snapshot());
    this.show(snapshot);
  }

  private snapshot(): Snapshot {
    return { file: this.state.file, unread: this.state.unread };
  }

  private show({ file, unread }: Snapshot, field = "") {
    const text = write(file);
    const changed = text !== this.published.text;
    const baseVersion = changed ? this.state.baseVersion : this.published.version;
    const [canUndo, canRedo] = [this.past.length > 0, this.future.length > 0];
    this.typing = { field, at: Date.now() };
    this.tell({ file, unread, text, baseVersion, changed, saving: true, refusal: undefined, canUndo, canRedo });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.save(), SAVE_AFTER_MS);
  }

  private tell(change: Partial<DraftState>) {
    this.state = { ...this.state, ...change };
    this.listeners.forEach((listener) => listener());
  }
}
