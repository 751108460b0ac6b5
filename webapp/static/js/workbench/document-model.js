// The client's state of one document: the server's payload, with the writes made since applied to it.

import { findLowerBound } from "./binary-search.js";
import { terms } from "./config.js";
import { areTargetsEqual, parseUnspecified } from "./targets.js";

const RECENT_JUDGEMENT_COUNT = 12; // per relation, searched for values to offer again
const UNJUDGED_STATUSES = ["proposed", "unjudged", "disputed"];
const COMPLETION_KINDS = ["finish", "reopen", "undo-finish", "undo-reopen"];

export class DocumentModel {
  /** @type {Set<number>} The rows that have an unjudged slot. */
  unjudgedRows = new Set();
  /** @type {Map<number, Map<string, Slot>>} By phrase, then by relation. */
  #slots = new Map();
  /** @type {Map<string, number[]>} The phrases where each relation was given targets, oldest first. */
  #filledPhrasesByRelation = new Map();
  /** @type {Map<string, {kind: string, number: number, slots: Set<Slot>}>} */
  #entityByName = new Map();
  /** @type {Map<number, number[]>} */
  #dependentsByHead = new Map();
  #initialLockReason;
  #wasInitiallyFinished;

  /**
   * @param {DocumentPayload} payload
   * @param {ReviewTask} reviewTask Omitted for a document that no queue has served.
   */
  constructor(payload, reviewTask = { why: payload.why, doubts: [], suspects: [] }) {
    this.id = payload.id;
    this.name = payload.name;
    this.url = payload.url;
    this.html = payload.html;
    this.sentencesPerPassage = payload.passage;
    this.phrases = payload.phrases;
    this.columns = payload.columns;
    this.layerByRelation = new Map(payload.relations);
    this.layers = payload.layers;
    /** The model version that made the proposals, or null if there are none. */
    this.modelVersion = payload.model;
    this.isBlind = payload.isBlind;
    this.isEvaluation = payload.isEvaluation;
    this.isSealed = payload.isSealed;
    this.track = payload.line;
    this.readOnlyReason = payload.closed;
    this.practiceResultsUrl = payload.results;
    this.syntaxStatus = payload.syntax.status;
    this.syntaxRevision = payload.syntax.revision;
    this.syntaxHash = payload.syntax.key;
    this.syntaxDenialReason = payload.syntax.fixed;
    this.unfitReason = payload.unfit;
    this.unfitDenialReason = payload.unfitDenialReason;
    this.#initialLockReason = payload.lockReason;
    this.#wasInitiallyFinished = this.isFinished;

    this.reviewTask = reviewTask;
    this.selectionReason = reviewTask.why;
    this.suspects = reviewTask.suspects;
    /** The phrases that the review task requests, with their error probabilities. */
    this.taskRows = new Map(reviewTask.doubts);
    /** The phrases that have a row in the grid, in ascending order. */
    this.rows = [...new Set([...payload.rows, ...this.taskRows.keys()])].sort((a, b) => a - b);

    for (const slot of payload.slots) {
      this.#indexSlot(Object.assign(this.getOrCreateSlot(slot.phrase, slot.relation), slot));
    }
    for (const { phrase, relation } of this.suspects) this.revealSlot(phrase, relation);
    for (const [phrase, { head }] of this.phrases.entries()) getOrInsert(this.#dependentsByHead, head, []).push(phrase);
    this.#updateUnjudgedRows();
  }

  /** The mask of the project's layers in which the document is not finished. */
  get unfinishedLayers() {
    return this.layers.project & ~(this.layers.imported | this.layers.finished);
  }

  get isFinished() {
    return this.unfinishedLayers === 0;
  }

  /** Whether only some layers are finished, as after a layer is added to the project. */
  get isPartlyFinished() {
    return !this.isFinished && this.unfinishedLayers !== this.layers.project;
  }

  /** The server's lock reason, unless a write has finished or reopened the document since. */
  get lockReason() {
    return this.isFinished === this.#wasInitiallyFinished ? this.#initialLockReason : "";
  }

  get hasOwnJudgements() {
    return [...this.#slots.values()].some((row) => [...row.values()].some((slot) => slot.own));
  }

  /**
   * Return a slot. A slot that this creates becomes visible in its row.
   * @param {number} phrase
   * @param {string} relation
   * @returns {Slot}
   */
  getOrCreateSlot(phrase, relation) {
    return getOrInsert(getOrInsert(this.#slots, phrase, new Map()), relation, { phrase, relation, revision: 0 });
  }

  /**
   * Make a slot visible in its row, even if it has only a proposal in a complete layer.
   * @param {number} phrase
   * @param {string} relation
   */
  revealSlot(phrase, relation) {
    this.getOrCreateSlot(phrase, relation).isRevealed = true;
  }

  /** @param {string} relation */
  getLayer(relation) {
    return this.layerByRelation.get(relation) ?? 0;
  }

  /**
   * Return the relations that a row displays. Confirming the row judges exactly these.
   * @param {number} phrase
   */
  getVisibleRelations(phrase) {
    const slots = [...(this.#slots.get(phrase)?.values() ?? [])].filter((slot) => this.#isSlotVisible(slot));
    const relations = [...new Set([...this.columns, ...slots.map((slot) => slot.relation)])];
    return relations.length ? relations : [...this.layerByRelation.keys()].slice(0, 1);
  }

  /**
   * Return a slot's proposal. In a proposed layer, a slot that the payload omits is proposed as empty.
   * @param {number} phrase
   * @param {string} relation
   * @returns {Proposal | null}
   */
  getProposal(phrase, relation) {
    const proposal = this.#slots.get(phrase)?.get(relation)?.proposal;
    const isLayerProposed = this.getLayer(relation) & this.layers.proposed;
    return proposal ?? (isLayerProposed ? { targets: [], confidence: 1, candidates: [] } : null);
  }

  /**
   * Return the value that a slot displays.
   * @param {number} phrase
   * @param {string} relation
   * @returns {SlotValue}
   */
  getValue(phrase, relation) {
    const slot = this.#slots.get(phrase)?.get(relation);
    const judgedValue = slot?.own ?? slot?.base;
    if (judgedValue) return judgedValue;
    if (slot?.sides) return { targets: [], status: "disputed", sides: slot.sides };
    const layer = this.getLayer(relation);
    if (layer & this.layers.imported) return { targets: [], status: "imported" };
    if (layer & this.layers.compared) return { targets: [], status: "agreed" };
    if (layer & this.layers.finished) return { targets: [], status: "confirmed" };
    const proposal = this.getProposal(phrase, relation);
    return proposal ? { ...proposal, status: "proposed" } : { targets: [], status: "unjudged" };
  }

  /** @param {number} phrase */
  getUnjudgedRelations(phrase) {
    const relations = this.getVisibleRelations(phrase);
    return relations.filter((relation) => UNJUDGED_STATUSES.includes(this.getValue(phrase, relation).status));
  }

  /**
   * Return the row's relations where two annotators disagree and there is no adjudication.
   * @param {number} phrase
   */
  getDisputedRelations(phrase) {
    return this.getVisibleRelations(phrase).filter((relation) => this.getValue(phrase, relation).status === "disputed");
  }

  /**
   * Return the row's slots that may be wrong, the most probable first.
   * @param {number} phrase
   */
  getSuspects(phrase) {
    return this.suspects.filter((suspect) => suspect.phrase === phrase);
  }

  /**
   * @param {number} phrase
   * @param {string} relation
   */
  findSuspect(phrase, relation) {
    return this.getSuspects(phrase).find((suspect) => suspect.relation === relation);
  }

  /** @param {number} phrase */
  getMemo(phrase) {
    return this.getValue(phrase, terms.memo).targets[0]?.text ?? "";
  }

  /** @param {number} phrase */
  getDependents(phrase) {
    return this.#dependentsByHead.get(phrase) ?? [];
  }

  /**
   * Return the index of `phrase` in `rows`, or its insertion index if it has no row.
   * @param {number} phrase
   */
  findRowIndex(phrase) {
    return findLowerBound(this.rows.length, (index) => this.rows[index] < phrase);
  }

  /**
   * Add a row for `phrase` if it has none, and update `unjudgedRows` for it.
   * @param {number} phrase
   */
  ensureRow(phrase) {
    const rowIndex = this.findRowIndex(phrase);
    if (this.rows[rowIndex] !== phrase) this.rows.splice(rowIndex, 0, phrase);
    if (this.getUnjudgedRelations(phrase).length) this.unjudgedRows.add(phrase);
    else this.unjudgedRows.delete(phrase);
  }

  /**
   * Return the values of `relation` in other rows, the most recent first, except those that refer to `phrase`.
   * @param {number} phrase
   * @param {string} relation
   */
  getRecentValues(phrase, relation) {
    const filledPhrases = this.#filledPhrasesByRelation.get(relation) ?? [];
    const otherPhrases = new Set(filledPhrases.slice(-RECENT_JUDGEMENT_COUNT).reverse());
    otherPhrases.delete(phrase);
    return [...otherPhrases]
      .map((otherPhrase) => this.getValue(otherPhrase, relation))
      .filter(({ status }) => status !== "proposed")
      .map(({ targets }) => targets)
      .filter((targets) => targets.length && targets.every((target) => target.phrase !== phrase));
  }

  /**
   * Return the numbered exophors that judgements of other slots use.
   * @param {number} phrase
   * @param {string} relation
   * @returns {NumberedEntity[]}
   */
  getEntitiesOutsideSlot(phrase, relation) {
    const excludedSlot = this.getOrCreateSlot(phrase, relation);
    return [...this.#entityByName]
      .map(([name, entity]) => ({ ...entity, name, slots: [...entity.slots].filter((slot) => slot !== excludedSlot) }))
      .filter(({ slots }) => slots.length);
  }

  /**
   * Apply `write`, skipping slot changes that the model already includes.
   * @param {Write} write
   * @returns {number[]} The phrases whose rows have to be redrawn.
   */
  applyWrite(write) {
    if (write.kind === "unfit") this.unfitReason = write.reason ?? "";
    if (COMPLETION_KINDS.includes(write.kind)) {
      if (write.kind === "finish") this.layers.finished |= write.layers ?? 0;
      // An undo carries the layers that were finished before the write that it undoes.
      else this.layers.finished = write.finished ?? 0;
      this.#updateUnjudgedRows();
      return this.rows;
    }
    const changes = write.changes ?? [];
    for (const change of changes) {
      const slot = this.getOrCreateSlot(change.phrase, change.relation);
      if (change.revision >= slot.revision) this.setOwnJudgement(change, change.revision + 1);
    }
    return [...new Set(changes.map((change) => change.phrase))];
  }

  /**
   * Set the current user's judgement of a slot.
   * @param {SlotUpdate} update
   * @param {number} revision The slot's revision after the update.
   */
  setOwnJudgement({ phrase, relation, targets, shown = this.getProposal(phrase, relation) }, revision) {
    const slot = this.getOrCreateSlot(phrase, relation);
    slot.own = targets && { targets, status: areTargetsEqual(targets, shown?.targets) ? "confirmed" : "corrected" };
    slot.revision = revision;
    this.#indexSlot(slot);
    this.ensureRow(phrase);
  }

  /** @param {Slot} slot */
  #isSlotVisible(slot) {
    if (slot.relation === terms.memo) return false;
    if (!slot.proposal || slot.own || slot.base || slot.sides || slot.isRevealed) return true;
    const completeLayers = this.layers.imported | this.layers.finished | this.layers.compared;
    return !(this.getLayer(slot.relation) & completeLayers);
  }

  /**
   * Update the indexes of recent values and numbered entities.
   * @param {Slot} slot
   */
  #indexSlot(slot) {
    const targets = (slot.own ?? slot.base)?.targets ?? [];
    if (targets.length) getOrInsert(this.#filledPhrasesByRelation, slot.relation, []).push(slot.phrase);
    if (slot.relation === terms.memo) return;
    for (const { slots } of this.#entityByName.values()) slots.delete(slot);
    for (const entity of targets.map(parseUnspecified)) {
      if (!entity?.number) continue;
      getOrInsert(this.#entityByName, entity.kind + entity.number, { ...entity, slots: new Set() }).slots.add(slot);
    }
  }

  #updateUnjudgedRows() {
    this.unjudgedRows = new Set(this.rows.filter((phrase) => this.getUnjudgedRelations(phrase).length));
  }
}

/**
 * @template Key, Value
 * @param {Map<Key, Value>} map
 * @param {Key} key
 * @param {NoInfer<Value>} defaultValue
 */
function getOrInsert(map, key, defaultValue) {
  const value = map.get(key) ?? defaultValue;
  map.set(key, value);
  return value;
}
