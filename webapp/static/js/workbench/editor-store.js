// The open document and the focus. Every change to the document, apart from syntax edits, goes through this store.

import { requireValue } from "./assert.js";
import { listCandidates } from "./candidates.js";
import { showToast } from "./dom.js";
import { Emitter } from "./emitter.js";
import { areTargetsEqual, isOptionalMark } from "./targets.js";
import { recordStep } from "./undo-history.js";

/** @import {DocumentModel} from "./document-model.js" */
/** @import {Outbox} from "./outbox.js" */

/**
 * Emits "open" when a document is opened or closed, "rows" with the phrases that changed, "focus" after any change to
 * an open document, and "command" with the name of each command that has run.
 * @extends {Emitter<{open: [], rows: [number[]], focus: [], command: [string]}>}
 */
export class EditorStore extends Emitter {
  /** @type {DocumentModel | null} */
  model = null;
  /** @type {SlotKey | null} Null at the end of the document. */
  focus = null;
  /** The index, in the focused slot, of the target that editing commands apply to. */
  selectedTargetIndex = 0;
  /** @type {Candidate[]} */
  candidates = [];
  /** Whether `advanceFocus` skips the rows that the review task does not request. */
  visitsTaskRowsOnly = false;
  #outbox;
  /** @type {number | null} */
  #unlockedDocumentId = null;

  /** @param {Outbox} outbox */
  constructor(outbox) {
    super();
    this.#outbox = outbox;
  }

  requireModel() {
    return requireValue(this.model, "the open document");
  }

  requireFocus() {
    return requireValue(this.focus, "the focused slot");
  }

  /** The targets of the focused slot. */
  get targets() {
    const { phrase, relation } = this.requireFocus();
    return this.requireModel().getValue(phrase, relation).targets;
  }

  /** @returns {Phrase | null} */
  get focusedPhrase() {
    return this.focus && this.requireModel().phrases[this.focus.phrase];
  }

  /** @returns {EditorPosition} */
  get position() {
    const { id, reviewTask, syntaxHash } = this.requireModel();
    return { documentId: id, reviewTask, syntaxHash, phrase: null, relation: null, ...this.focus };
  }

  /** Whether writes carry `unlock`. The mistakes queue serves a finished document in order to have it corrected. */
  get isUnlocked() {
    const { id, selectionReason, isEvaluation } = this.requireModel();
    return id === this.#unlockedDocumentId || (selectionReason === "mistake" && !isEvaluation);
  }

  /** See annotation/lifecycle.py, which enforces the lock. */
  get isLocked() {
    const { lockReason, readOnlyReason } = this.requireModel();
    return Boolean(lockReason) && !readOnlyReason && !this.isUnlocked;
  }

  /** The reason that the document cannot be changed now, or "". */
  get denialReason() {
    const { lockReason, readOnlyReason } = this.requireModel();
    return this.isLocked ? `${lockReason} ${gettext("Unlock it first.")}` : readOnlyReason;
  }

  unlockDocument() {
    this.#unlockedDocumentId = this.requireModel().id;
    this.emit("focus");
  }

  /**
   * @param {DocumentModel | null} model Null closes the open document.
   * @param {FocusRequest | null} [initialFocus] Defaults to the first row that needs review.
   */
  openDocument(model, initialFocus) {
    this.model = model;
    this.focus = null;
    this.visitsTaskRowsOnly = Boolean(model?.taskRows.size);
    this.emit("open");
    if (!model) return;
    if (initialFocus) this.setFocus(initialFocus.phrase, initialFocus.relation);
    else this.advanceFocus(-1);
  }

  /**
   * @param {number | null} phrase Null or an index out of range moves the focus to the end of the document.
   * @param {string | null} [relation] Defaults to the row's slot that most needs review.
   */
  setFocus(phrase, relation) {
    const model = this.requireModel();
    this.focus = null;
    if (phrase !== null && model.phrases[phrase]) {
      const isKnownRelation = relation && model.layerByRelation.has(relation);
      this.focus = { phrase, relation: isKnownRelation ? relation : this.#chooseDefaultRelation(phrase) };
      model.revealSlot(phrase, this.focus.relation);
      model.ensureRow(phrase);
      // Candidates are listed only here, so that their numbers stay the same while the slot is edited.
      this.candidates = listCandidates(model, phrase, this.focus.relation);
      this.selectedTargetIndex = this.#findLastTargetIndex();
      this.emit("rows", [phrase]);
    }
    this.emit("focus");
  }

  /** Focus the same slot again, to recompute its candidates and redraw the views. */
  refreshFocus() {
    this.setFocus(this.focus?.phrase ?? null, this.focus?.relation);
  }

  /** Focus the first row after `afterPhrase` that needs review, or else the end of the document. */
  advanceFocus(afterPhrase = this.requireFocus().phrase) {
    const model = this.requireModel();
    let rowIndex = model.findRowIndex(afterPhrase + 1);
    while (rowIndex < model.rows.length && !this.#needsReview(model.rows[rowIndex])) rowIndex += 1;
    this.setFocus(model.rows[rowIndex] ?? null);
  }

  /** @param {number} targetIndex */
  selectTarget(targetIndex) {
    this.selectedTargetIndex = targetIndex;
    this.emit("focus");
  }

  /**
   * Judge the focused slot.
   * @param {Target[]} targets
   * @param {number} [selectedIndex] The target to select afterwards. Defaults to the last.
   */
  setTargets(targets, selectedIndex) {
    this.performSteps(this.createJudgementStep([{ ...this.requireFocus(), targets }]));
    this.selectTarget(selectedIndex ?? this.#findLastTargetIndex());
  }

  /**
   * Create the step that judges the given slots. It omits a slot that is already judged with the same targets.
   * @param {(SlotKey & {targets: Target[]})[]} updates
   * @returns {WriteStep}
   */
  createJudgementStep(updates) {
    const model = this.requireModel();
    /** @type {SlotUpdate[]} */
    const undoChanges = [];
    /** @type {SlotUpdate[]} */
    const redoChanges = [];
    for (const { phrase, relation, targets } of updates) {
      const { own, base } = model.getOrCreateSlot(phrase, relation);
      if (areTargetsEqual((own ?? base)?.targets, targets)) continue;
      const proposal = model.getProposal(phrase, relation);
      const shown = proposal && {
        targets: proposal.targets,
        confidence: proposal.confidence,
        model: model.modelVersion,
      };
      redoChanges.push({ phrase, relation, targets, shown });
      undoChanges.push({ phrase, relation, targets: own?.targets ?? null, shown, undoes: targets });
    }
    if (!redoChanges.length) return { undo: [], redo: [] };
    return { undo: [{ kind: "judge", changes: undoChanges }], redo: [{ kind: "judge", changes: redoChanges }] };
  }

  /**
   * Perform `steps` as one undoable action. If the document cannot be changed, show the reason and return false.
   * @param {WriteStep[]} steps
   */
  performSteps(...steps) {
    if (!steps.some((step) => step.redo.length)) return true;
    const { denialReason } = this;
    if (denialReason) showToast(denialReason);
    else this.commitSteps(...steps);
    return !denialReason;
  }

  /**
   * Record `steps` as one undoable action and submit their writes, without checking `denialReason`.
   * @param {WriteStep[]} steps
   */
  commitSteps(...steps) {
    /** @param {WriteDraft} draft */
    const addUnlock = (draft) => ({ ...draft, unlock: this.isUnlocked });
    const redo = steps.flatMap((step) => step.redo.map(addUnlock));
    const undo = steps.toReversed().flatMap((step) => step.undo.map(addUnlock));
    recordStep({ position: this.position, redo, undo });
    this.submitWrites(...redo);
  }

  /**
   * Queue writes in the outbox and apply them to the open document.
   * @param {WriteDraft[]} drafts
   */
  submitWrites(...drafts) {
    const model = this.requireModel();
    for (const draft of drafts) {
      const changes = draft.changes?.map((update) => ({
        ...update,
        revision: model.getOrCreateSlot(update.phrase, update.relation).revision,
        // A rejection may arrive after the document has left the cache, and its dialog names the phrase.
        label: model.phrases[update.phrase].stem,
      }));
      const context = { document: model.id, name: model.name, line: model.track, syntax: model.syntaxRevision };
      const write = { ...draft, ...context, unlock: draft.unlock || this.isUnlocked, changes };
      this.#outbox.addWrite(write);
      this.emit("rows", model.applyWrite(write));
    }
  }

  /** Flush the outbox. Resolves with whether the server has saved every write. */
  async flushWrites() {
    await this.#outbox.flush();
    return this.#outbox.size === 0;
  }

  /** @param {number} phrase */
  #needsReview(phrase) {
    const model = this.requireModel();
    const isUnjudged = model.unjudgedRows.has(phrase);
    if (this.visitsTaskRowsOnly) {
      return model.taskRows.has(phrase) && (isUnjudged || model.getSuspects(phrase).length > 0);
    }
    // Rows that were judged in other layers have to be reviewed again for a new layer.
    return isUnjudged || model.isFinished || model.isPartlyFinished;
  }

  #findLastTargetIndex() {
    const index = this.targets.findLastIndex((target) => !isOptionalMark(target));
    return Math.max(0, index);
  }

  /**
   * Choose the row's first suspect slot, or else its first disputed slot, or else its least confident proposal.
   * @param {number} phrase
   */
  #chooseDefaultRelation(phrase) {
    const model = this.requireModel();
    const [suspect] = model.getSuspects(phrase);
    if (suspect) return suspect.relation;
    const [disputedRelation] = model.getDisputedRelations(phrase);
    if (disputedRelation) return disputedRelation;
    /** @param {string} relation */
    const getConfidence = (relation) => model.getValue(phrase, relation).confidence ?? Infinity;
    const relations = model.getVisibleRelations(phrase);
    return relations.reduce((lowest, relation) =>
      getConfidence(relation) < getConfidence(lowest) ? relation : lowest,
    );
  }
}
