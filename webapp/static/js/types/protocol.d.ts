// The JSON that the workbench exchanges with webapp/workbench/. A phrase is identified by its index in the document.
//
// The outbox (localStorage) and the undo history (sessionStorage) store writes and review tasks in this form, and
// outlive an upgrade. Do not rename their keys.

/** See pas_core/slots.py. */
interface Target {
  phrase: number | null;
  text: string;
  mode: string;
  approximate: boolean;
  dangling: string;
}

interface SlotKey {
  phrase: number;
  relation: string;
}

interface Phrase {
  /** The preceding part of a compound. */
  lead: string;
  text: string;
  surface: string;
  stem: string;
  lemma: string;
  isVerbal: boolean;
  sentence: number;
  head: number;
}

interface Proposal {
  targets: Target[];
  confidence: number;
  /** Each answer (a phrase, an exophor, or null for no argument) with its probability, in descending order. */
  candidates: [number | string | null, number][];
}

type SlotStatus = "proposed" | "confirmed" | "corrected" | "imported" | "unjudged" | "agreed" | "disputed";

/** One annotator's value for a disputed slot. `by` is the username. */
interface DisputeSide {
  by: string;
  targets: Target[];
}

interface SlotValue extends Partial<Proposal> {
  targets: Target[];
  status: SlotStatus;
  /** The username, if the value is another user's judgement. */
  by?: string;
  sides?: DisputeSide[];
}

interface Slot extends SlotKey {
  revision: number;
  proposal?: Proposal;
  /** The imported value, or another user's judgement. */
  base?: SlotValue;
  /** The current user's judgement. */
  own?: SlotValue | null;
  /** Set by the client: see DocumentModel.revealSlot. */
  isRevealed?: boolean;
  sides?: DisputeSide[];
}

/** Bit masks of pas_core.Layer. */
interface LayerMasks {
  project: number;
  proposed: number;
  imported: number;
  finished: number;
  compared: number;
}

/** The DocumentModel constructor maps these keys to the names that the other modules use. */
interface DocumentPayload {
  id: number;
  name: string;
  url: string;
  html: string;
  passage: number;
  phrases: Phrase[];
  rows: number[];
  columns: string[];
  relations: [string, number][];
  slots: (SlotKey & Partial<Slot>)[];
  model: string | null;
  isBlind: boolean;
  isEvaluation: boolean;
  isSealed: boolean;
  why: string;
  line: string;
  closed: string;
  lockReason: string;
  results: string | null;
  layers: LayerMasks;
  syntax: { status: string; revision: number; key: string; fixed: string };
  unfit: string;
  unfitDenialReason: string;
}

/** A judged slot that may be wrong. */
interface Suspect extends SlotKey {
  text: string;
  suggestion: Target[] | null;
}

/** What the queue requests for one document. */
interface ReviewTask {
  /** The selection reason. */
  why: string;
  /** Each phrase to review, with its error probability. */
  doubts: [number, number][];
  suspects: Suspect[];
  /** The syntax revision that the phrase indices refer to. The client adds it. */
  syntax?: number;
}

/** `targets` is null for an unjudged slot. */
interface SlotUpdate extends SlotKey {
  targets: Target[] | null;
  /** The proposal that was displayed. */
  shown?: { targets: Target[]; confidence: number; model?: string | null } | null;
  /** In an undo, the targets of the judgement that it cancels. */
  undoes?: Target[];
}

interface SlotChange extends SlotUpdate {
  /** The slot revision that the change is based on. */
  revision: number;
  /** The phrase's text, for error dialogs. */
  label: string;
}

/** A write before it is bound to a document and its revisions. The fields that are present depend on `kind`. */
interface WriteDraft extends Partial<SlotKey> {
  kind: "judge" | "comment" | "finish" | "reopen" | "undo-finish" | "undo-reopen" | "unfit" | "checked" | "release";
  /** Absent from writes that release 0.2 stored. */
  unlock?: boolean;
  changes?: SlotUpdate[];
  text?: string;
  isQuestion?: boolean;
  layers?: number;
  finished?: number;
  model?: string | null;
  discardProposals?: boolean;
  reason?: string;
}

interface Write extends WriteDraft {
  document: number;
  name: string;
  /** The judgement track. */
  line: string;
  /** The syntax revision. */
  syntax: number;
  changes?: SlotChange[];
}

interface QueuedWrite extends Write {
  /** The idempotency key. Keys sort in the order of the writes. */
  key: string;
  /** Present while the user has to resolve a rejection. Only outbox.js reads it. */
  refusal?: WriteError;
}

/** The server's state of a slot whose change was based on a stale revision. */
interface SlotConflict extends SlotKey {
  revision: number;
  targets: Target[] | null;
}

interface WriteError {
  conflicts?: SlotConflict[];
  error?: string;
  code?: string;
}

interface WritesResponse extends WriteError {
  /** The number of leading writes that were saved. */
  saved: number;
}

interface PrefetchStatus {
  withdrawalReason: string;
  isSealed?: boolean;
}

interface NextDocumentResponse {
  sheet?: DocumentPayload;
  errand?: ReviewTask;
  /** Explains why there is no next document. */
  html?: string;
  prefetched?: PrefetchStatus;
}

/** See pas_core/editing/edits.py. `at` and `to` are character offsets. */
interface SyntaxEdit {
  kind: string;
  at: number;
  to: number;
  value: string;
}

/** A relation whose values cannot all be kept when two phrases are joined. */
interface MergeCollision {
  relation: string;
  values: Target[][];
}

/** `start` and `end` are character offsets, and `length` is the length of the document. */
interface SentencePayload {
  html: string;
  start: number;
  end: number;
  length: number;
}

interface SyntaxResponse {
  sheet?: DocumentPayload;
  /** The new index of each phrase. Present with `sheet`. */
  moved?: number[];
  sentence?: SentencePayload | null;
  collisions?: MergeCollision[];
  error?: string;
}

interface WorkbenchConfig {
  owner: string;
  project: number;
  fromQueue: boolean;
  queue: string | null;
  first: DocumentPayload | null;
  isNewcomer: boolean;
  leaseSeconds: number;
  urls: Record<"sheet" | "next_sheet" | "writes" | "history" | "login" | "syntax" | "conjugations" | "search", string>;
  keys: Record<string, string>;
  syntax: {
    keys: Record<string, string>;
    levels: string[];
    categories: string[];
    partsOfSpeech: Record<string, string[]>;
  };
  reasons: Record<string, string>;
  layers: [number, string][];
  words: {
    author: string;
    reader: string;
    unspecified: string[];
    exophors: string[];
    optional: string;
    modes: string[];
    memo: string;
  };
}
