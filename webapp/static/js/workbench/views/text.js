// The document as running text. Only the focused predicate, its arguments and its candidates are highlighted.

import { findElements, getElement } from "../dom.js";
import { drawOverlay } from "./arcs.js";
import { getCaseColour } from "./formatting.js";

/** @import {EditorStore} from "../editor-store.js" */
/** @import {Arc} from "./arcs.js" */

/** @type {HTMLElement[]} */
let phraseSpans = [];

/** @param {number} phrase */
export const getPhraseSpan = (phrase) => phraseSpans[phrase];

/** @param {EditorStore} store */
export function mountText(store) {
  const textElement = getElement("text");
  /** @type {HTMLElement[]} */
  let highlightedSpans = [];

  function redrawOverlay() {
    drawOverlay(listArcs(store), getCandidateNumbers(store));
  }

  /** @param {number[]} phrases */
  function markRows(phrases) {
    for (const phrase of phrases) phraseSpans[phrase].classList.add("has-row");
  }

  store.on("open", () => {
    textElement.innerHTML = store.model?.html ?? ""; // escaped by the server
    phraseSpans = findElements(textElement, "[data-phrase]");
    markRows(store.model?.rows ?? []);
    getElement("text-pane").scrollTop = 0;
  });

  store.on("rows", markRows);

  store.on("focus", () => {
    for (const span of highlightedSpans) delete span.dataset.case;
    const arcs = listArcs(store);
    for (const { argumentSpan, relation } of arcs) argumentSpan.dataset.case = getCaseColour(relation);
    highlightedSpans = arcs.map(({ argumentSpan }) => argumentSpan);
    if (store.focus) {
      const predicateSpan = phraseSpans[store.focus.phrase];
      predicateSpan.dataset.case = "predicate";
      highlightedSpans.push(predicateSpan);
      predicateSpan.scrollIntoView({ block: "nearest" });
    }
    redrawOverlay();
  });

  new ResizeObserver(redrawOverlay).observe(textElement);
}

/**
 * @param {EditorStore} store
 * @returns {Arc[]}
 */
function listArcs({ model, focus }) {
  if (!model || !focus) return [];
  const predicateSpan = phraseSpans[focus.phrase];
  return model.getVisibleRelations(focus.phrase).flatMap((relation) => {
    const { targets, status } = model.getValue(focus.phrase, relation);
    const isFocused = relation === focus.relation;
    return targets.flatMap(({ phrase }) =>
      phrase === null ? [] : { predicateSpan, argumentSpan: phraseSpans[phrase], relation, status, isFocused },
    );
  });
}

/** @param {EditorStore} store */
function getCandidateNumbers({ focus, candidates }) {
  /** @type {Map<HTMLElement, number>} */
  const numberBySpan = new Map();
  if (!focus) return numberBySpan;
  for (const [index, { target }] of candidates.entries()) {
    if (!target || target.phrase === null) continue;
    // Both sides of a dispute can start with the same phrase, which has space for only one number.
    const span = phraseSpans[target.phrase];
    if (!numberBySpan.has(span)) numberBySpan.set(span, index + 1);
  }
  return numberBySpan;
}
