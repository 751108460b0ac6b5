// Types that several modules of the workbench share, and that the server never sees.

/** A slot, or the end of the document if `phrase` is null. */
interface FocusRequest {
  phrase: number | null;
  relation: string | null;
}

/** Everything that is needed to reopen a document with the same focus. */
interface EditorPosition extends FocusRequest {
  documentId: number;
  reviewTask: ReviewTask;
  syntaxHash: string;
}

type ReplayDirection = "undo" | "redo";

/** The writes that revert an action, and the writes that apply it. */
type WriteStep = Record<ReplayDirection, WriteDraft[]>;

/** Stored in sessionStorage in this form. */
interface SyntaxEditRecord {
  edit: SyntaxEdit;
  /** The resolution of each merge collision, by relation. */
  choices: Record<string, string>;
  caret: number;
  /** The syntax hash after the edit. */
  after: string;
  unlock?: boolean;
}

/** Has either writes or a `syntaxEdit`. */
interface UndoStep extends Partial<WriteStep> {
  position: EditorPosition;
  syntaxEdit?: SyntaxEditRecord;
}

/** A numbered exophor such as 不特定:人1, with the slots that refer to it. */
interface NumberedEntity {
  name: string;
  kind: string;
  number: number;
  slots: SlotKey[];
}

/** A null `target` means "no argument". */
interface Candidate {
  target: Target | null;
  probability?: number;
  note?: string;
  side?: DisputeSide;
}

interface MenuItem {
  text: string;
  note?: string;
  group?: string | number;
  isCurrent?: boolean;
}

interface CommandOptions {
  /** Whether to add the target to the slot instead of replacing its value. */
  add?: boolean;
  /** The one-based number of a candidate or a target. */
  number?: number;
  phrase?: number;
}

type Command = (options: CommandOptions) => unknown;

/** Falsy values are omitted, and arrays are flattened. */
type DomContent = Node | string | 0 | false | null | undefined | DomContent[];
