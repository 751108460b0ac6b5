// The commands that need a focused slot. webapp/workbench/keymap.py binds their names to keys.

import { terms, urls } from "./config.js";
import { createElement, getDialog, getElement, setContent, showToast } from "./dom.js";
import { createTargetCommands } from "./target-commands.js";
import { createExophor, formatTargets } from "./targets.js";
import { showMenu } from "./views/menu.js";
import { promptForText } from "./views/prompt.js";

/** @import {EditorStore} from "./editor-store.js" */
/** @import {PhrasePicker} from "./views/phrase-picker.js" */

// The flags of Layer in pas_core/relations.py.
const CORE_CASE_LAYER = 1;
const OTHER_CASE_LAYER = 2;
const COMPOUND_CASE_PATTERN = /^(ニ|ヲ|トシ)./;

/**
 * @param {EditorStore} store
 * @param {PhrasePicker} picker
 * @returns {Record<string, Command>}
 */
export function createSlotCommands(store, picker) {
  return {
    ...createTargetCommands(store, picker),
    left: () => moveFocusHorizontally(store, -1),
    right: () => moveFocusHorizontally(store, 1),
    confirm: () => confirmRow(store),
    reject: () => rejectPredicate(store),
    relation: () => showRelationMenu(store),
    memo: () => promptForMemo(store),
    comment: () => promptForComment(store, gettext("Comment for the team"), false),
    ask: () => promptForComment(store, gettext("Question for the reviewers"), true),
    history: () => showSlotHistory(store),
  };
}

/**
 * @param {EditorStore} store
 * @param {number} columnOffset
 */
function moveFocusHorizontally(store, columnOffset) {
  const { phrase, relation } = store.requireFocus();
  const relations = store.requireModel().getVisibleRelations(phrase);
  store.setFocus(phrase, relations.at((relations.indexOf(relation) + columnOffset) % relations.length));
}

/**
 * Judge slots of the focused row, and mark its suspects as checked. Return false if the document cannot be changed.
 * @param {EditorStore} store
 * @param {string[]} relations
 * @param {(relation: string) => Target[]} getTargets
 */
function judgeRow(store, relations, getTargets) {
  const { phrase } = store.requireFocus();
  const updates = relations.map((relation) => ({ phrase, relation, targets: getTargets(relation) }));
  const isJudged = store.performSteps(store.createJudgementStep(updates));
  if (isJudged && store.requireModel().getSuspects(phrase).length) store.submitWrites({ kind: "checked", phrase });
  return isJudged;
}

/** @param {EditorStore} store */
function confirmRow(store) {
  const model = store.requireModel();
  const { phrase, relation: focusedRelation } = store.requireFocus();
  const [disputedRelation] = model.readOnlyReason ? [] : model.getDisputedRelations(phrase);
  if (disputedRelation === focusedRelation) {
    return showToast(gettext("Decide this slot first: take 1 or 2, or give another answer."));
  }
  if (disputedRelation) return store.setFocus(phrase, disputedRelation);
  judgeRow(store, model.getUnjudgedRelations(phrase), (relation) => model.getValue(phrase, relation).targets);
  store.advanceFocus();
}

/** @param {EditorStore} store */
function rejectPredicate(store) {
  const model = store.requireModel();
  const { phrase } = store.requireFocus();
  const caseLayers = CORE_CASE_LAYER | OTHER_CASE_LAYER;
  const cases = model.getVisibleRelations(phrase).filter((relation) => model.getLayer(relation) & caseLayers);
  if (!judgeRow(store, cases, () => [])) return;
  // The row's noun relations and coreference may still be unjudged.
  if (model.unjudgedRows.has(phrase)) store.setFocus(phrase);
  else store.advanceFocus();
}

/** @param {EditorStore} store */
function showRelationMenu(store) {
  const { phrase } = store.requireFocus();
  const items = [...store.requireModel().layerByRelation].map(([relation, layer]) => {
    const isCompoundCase = layer === OTHER_CASE_LAYER && COMPOUND_CASE_PATTERN.test(relation);
    return { text: relation, group: isCompoundCase ? "compound" : layer };
  });
  // Compound cases are numerous and rare, so they come last and get the two-key labels.
  items.sort((a, b) => Number(a.group === "compound") - Number(b.group === "compound"));
  showMenu(gettext("Relation type"), items, ({ text }) => store.setFocus(phrase, text));
}

/** @param {EditorStore} store */
function promptForMemo(store) {
  const model = store.requireModel();
  const { phrase } = store.requireFocus();
  /** @param {string} text */
  function saveMemo(text) {
    if (text === model.getMemo(phrase)) return;
    const targets = text ? [createExophor(text)] : [];
    store.performSteps(store.createJudgementStep([{ phrase, relation: terms.memo, targets }]));
    store.emit("focus");
  }
  promptForText(gettext("Memo, exported with the corpus"), model.getMemo(phrase), saveMemo, { showMemoCodes: true });
}

/**
 * @param {EditorStore} store
 * @param {string} title
 * @param {boolean} isQuestion
 */
function promptForComment(store, title, isQuestion) {
  const { phrases, isSealed } = store.requireModel();
  const { phrase, relation } = store.requireFocus();
  /** @param {string} text */
  function saveComment(text) {
    if (text) store.submitWrites({ kind: "comment", phrase, relation, text, isQuestion });
  }
  const note = isSealed ? gettext("Nobody else sees it until both annotators have finished the document.") : "";
  const slotDescription = `${phrases[phrase].stem} · ${relation} → ${formatTargets(store.targets)}`;
  promptForText(`${title}: ${slotDescription}`, "", saveComment, { note });
}

/** @param {EditorStore} store */
async function showSlotHistory(store) {
  const { phrase, relation } = store.requireFocus();
  const query = new URLSearchParams({ document: String(store.requireModel().id), phrase: String(phrase), relation });
  setContent(getElement("revisions"), createElement("p.muted", {}, gettext("Waiting for the server…")));
  getDialog("history").showModal();
  await store.flushWrites();
  htmx.ajax("GET", `${urls.history}?${query}`, "#revisions");
}
