// The panel at the end of a document: its unjudged rows, and the buttons that finish or leave it.

import { createElement, findElements, getDialog, getElement, setContent, showVariant } from "../dom.js";
import { bindToContext, refreshFragment, resetFragment } from "../htmx-context.js";
import { getKeyName, hasModifier } from "../keys.js";
import { renderPredicateSummary } from "./formatting.js";

/** @import {DocumentModel} from "../document-model.js" */
/** @import {EditorStore} from "../editor-store.js" */
/** @import {Outbox} from "../outbox.js" */

const panel = getElement("document-end");
const discardDialog = getDialog("discard");

/**
 * @param {EditorStore} store
 * @param {Outbox} outbox
 */
export function mountDocumentEnd(store, outbox) {
  store.on("focus", () => {
    panel.hidden = store.focus !== null;
    if (panel.hidden) return;
    const model = store.requireModel();
    const unjudgedRows = getSortedUnjudgedRows(model);
    const variant = chooseVariant(model, unjudgedRows, store.visitsTaskRowsOnly);
    showVariant(panel, "variant", variant);
    showVariant(panel, "outcome", model.practiceResultsUrl ? "practice" : "corpus");
    getElement("accept-rest").hidden = !model.modelVersion;
    getElement("leave-empty").hidden = unjudgedRows.length === model.rows.length && !model.hasOwnJudgements;
    getElement("reopen").hidden = !model.layers.finished;
    setContent(getElement("unjudged"), renderUnjudgedRows(model, unjudgedRows));
    if (variant === "clear") resetFragment(getElement("document-end-advice"));
  });

  for (const adviceElement of [getElement("document-end-advice"), getElement("discard-advice")]) {
    bindToContext(adviceElement, ["document"]);
    outbox.on("saved", () => {
      if (adviceElement.checkVisibility()) refreshFragment(adviceElement);
    });
  }
  // Only `y` confirms, so that neither Enter nor the key that opened the dialog does so by accident.
  discardDialog.addEventListener("keydown", (event) => {
    if (!discardDialog.open || getKeyName(event) !== "y" || hasModifier(event)) return;
    event.preventDefault();
    getElement("discard-confirm").click();
  });
}

/**
 * Request confirmation for a finish that empties the unjudged slots.
 * @param {DocumentModel} model
 */
export function showDiscardDialog(model) {
  const phrases = getSortedUnjudgedRows(model).filter(
    (phrase) => !model.modelVersion || hasUnjudgedArgument(model, phrase),
  );
  showVariant(discardDialog, "discarded", model.modelVersion ? "proposals" : "predicates");
  setContent(getElement("discarded"), renderUnjudgedRows(model, phrases));
  resetFragment(getElement("discard-advice"));
  discardDialog.showModal();
}

/**
 * Return the command of the panel's visible button for `key`, if there is one.
 * @param {EditorStore} store
 * @param {string} key
 */
export function findDocumentEndCommand(store, key) {
  if (!store.model || store.focus) return undefined;
  const buttons = findElements(panel, "[data-variant]:not([hidden]) [data-key]:not([hidden])");
  return buttons.find((button) => button.dataset.key === key)?.dataset.command;
}

/** @param {DocumentModel} model */
const getSortedUnjudgedRows = (model) => [...model.unjudgedRows].sort((a, b) => a - b);

/**
 * @param {DocumentModel} model
 * @param {number} phrase
 */
function hasUnjudgedArgument(model, phrase) {
  return model.getUnjudgedRelations(phrase).some((relation) => model.getValue(phrase, relation).targets.length);
}

/**
 * @param {DocumentModel} model
 * @param {number[]} phrases
 */
function renderUnjudgedRows(model, phrases) {
  return phrases.map((phrase) => {
    const relations = model.getUnjudgedRelations(phrase).join(" ");
    return createElement(
      "li",
      {},
      createElement("button.link", { "data-goto": phrase, lang: "ja" }, renderPredicateSummary(model, phrase)),
      createElement("small", { lang: "ja" }, interpolate(gettext("unjudged: %s"), [relations])),
    );
  });
}

/**
 * Choose the `data-variant` section of templates/workbench/document_end.html to show.
 * @param {DocumentModel} model
 * @param {number[]} unjudgedRows
 * @param {boolean} visitsTaskRowsOnly
 */
function chooseVariant(model, unjudgedRows, visitsTaskRowsOnly) {
  if (model.readOnlyReason) return "closed";
  if (unjudgedRows.some((phrase) => model.getDisputedRelations(phrase).length)) return "disputed";
  if (model.isFinished) return "finished";
  // A user who only checked suspect slots has not reviewed the document for missing arguments.
  if (visitsTaskRowsOnly && model.suspects.length) return "answered";
  // Without proposals, nothing indicates that an unjudged row is empty.
  if (!model.modelVersion) return unjudgedRows.length ? "blank" : "clear";
  if (!unjudgedRows.some((phrase) => hasUnjudgedArgument(model, phrase))) return "clear";
  const isTaskComplete = visitsTaskRowsOnly && !unjudgedRows.some((phrase) => model.taskRows.has(phrase));
  return isTaskComplete ? "answered" : "unjudged";
}
