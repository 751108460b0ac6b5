// The grid of predicates and their slots. It is built once per document, and then only changed rows are redrawn.

import { createElement, createHighlighter, findElements, getElement, setContent } from "../dom.js";
import { formatPercentage, formatStatus, getCaseColour, renderCompactTargets } from "./formatting.js";

/** @import {DocumentModel} from "../document-model.js" */
/** @import {EditorStore} from "../editor-store.js" */

const CONFIDENCE_DISPLAY_THRESHOLD = 0.8; // a proposal shows its confidence only below this

/** @type {Map<number, HTMLElement>} */
const rowElementByPhrase = new Map();

/**
 * @param {number} phrase
 * @param {string} relation
 */
export function findSlotCell(phrase, relation) {
  const row = rowElementByPhrase.get(phrase);
  return row && findElements(row, ".slot").find((cell) => cell.dataset.relation === relation);
}

/** @param {EditorStore} store */
export function mountGrid(store) {
  const grid = getElement("grid");
  const highlightFocus = createHighlighter("current");
  /** @type {HTMLElement[]} One per sentence. */
  let rowGroups = [];

  /** @param {number} phrase */
  function insertRow(phrase) {
    const rowGroup = rowGroups[store.requireModel().phrases[phrase].sentence];
    const row = createElement("div.grid-row", { role: "row", "data-row": phrase });
    const nextRow = [...rowGroup.children].find((other) => Number(other.getAttribute("data-row")) > phrase);
    rowGroup.insertBefore(row, nextRow ?? null);
    rowGroup.hidden = false;
    rowElementByPhrase.set(phrase, row);
    return row;
  }

  /** @param {number[]} phrases */
  function drawRows(phrases) {
    const model = store.requireModel();
    for (const phrase of phrases) {
      const row = rowElementByPhrase.get(phrase) ?? insertRow(phrase);
      setContent(row, renderCells(model, phrase));
      row.classList.toggle("open", model.unjudgedRows.has(phrase));
    }
  }

  store.on("open", () => {
    const { model } = store;
    if (!model) return;
    rowElementByPhrase.clear();
    const sentenceCount = (model.phrases.at(-1)?.sentence ?? -1) + 1;
    rowGroups = Array.from({ length: sentenceCount }, () =>
      createElement("div.row-group", { role: "rowgroup", hidden: "" }),
    );
    drawRows(model.rows);
    const rowGroupsByPassage = Map.groupBy(rowGroups, (_, sentence) =>
      Math.floor(sentence / model.sentencesPerPassage),
    );
    const passages = [...rowGroupsByPassage.values()].map((groups) => createElement("div.passage", {}, groups));
    const columnKinds = [model.columns.length && "core", hasOtherRelations(model) && "others"];
    getElement("editor").dataset.shape = columnKinds.filter(Boolean).join("-");
    setContent(grid, renderHeaderRow(model), passages);
    grid.scrollTop = 0;
  });

  store.on("rows", drawRows);

  store.on("focus", () => {
    const { focus } = store;
    const row = focus ? rowElementByPhrase.get(focus.phrase) : undefined;
    const cell = focus ? findSlotCell(focus.phrase, focus.relation) : undefined;
    highlightFocus([row, cell]);
    if (!row || !cell) return grid.removeAttribute("aria-activedescendant");
    grid.setAttribute("aria-activedescendant", cell.id);
    row.scrollIntoView({ block: "nearest" });
  });
}

/** @param {DocumentModel} model */
const hasOtherRelations = (model) => model.layerByRelation.size > model.columns.length;

/** @param {DocumentModel} model */
function renderHeaderRow(model) {
  /** @param {string} text */
  const renderHeader = (text) => createElement("div", { role: "columnheader", "data-case": getCaseColour(text) }, text);
  return createElement(
    "div.grid-row.column-headers",
    { role: "row" },
    renderHeader(gettext("Predicate")),
    model.columns.map(renderHeader),
    hasOtherRelations(model) && renderHeader(gettext("Other relations")),
  );
}

/**
 * @param {DocumentModel} model
 * @param {number} phrase
 */
function renderCells(model, phrase) {
  const reviewReason = getReviewReason(model, phrase);
  const memo = model.getMemo(phrase);
  const rowHeader = createElement(
    "div.predicate",
    { role: "rowheader", lang: "ja", "data-goto": phrase },
    createElement("span.review-marker", { title: reviewReason }, reviewReason && "●"),
    createElement("span", {}, model.phrases[phrase].stem, memo && createElement("small.memo", {}, memo)),
  );
  const cells = model
    .getVisibleRelations(phrase)
    .map((relation, index) => renderSlotCell(model, phrase, relation, index));
  const columnCount = model.columns.length;
  return [
    rowHeader,
    cells.slice(0, columnCount),
    hasOtherRelations(model) && createElement("div.others", { role: "gridcell" }, cells.slice(columnCount)),
  ];
}

/**
 * Return the reason that the review task requests the row, or null if it does not.
 * @param {DocumentModel} model
 * @param {number} phrase
 */
function getReviewReason(model, phrase) {
  const [suspect] = model.getSuspects(phrase);
  if (suspect) return suspect.text;
  const errorProbability = model.taskRows.get(phrase);
  if (errorProbability === undefined) return null;
  return interpolate(gettext("Chance of a wrong slot: %s"), [formatPercentage(errorProbability)]);
}

/**
 * @param {DocumentModel} model
 * @param {number} phrase
 * @param {string} relation
 * @param {number} slotIndex
 */
function renderSlotCell(model, phrase, relation, slotIndex) {
  const value = model.getValue(phrase, relation);
  const { confidence = 1 } = value;
  const hasOwnColumn = slotIndex < model.columns.length;
  const showsConfidence = confidence < CONFIDENCE_DISPLAY_THRESHOLD && value.candidates?.length;
  /** @param {Target[]} targets */
  function renderValue(targets) {
    if (targets.length) return renderCompactTargets(targets, model);
    return value.status !== "unjudged" && createElement("span.target", {}, "—");
  }
  const sides = value.sides?.map(({ targets }, index) => {
    const number = createElement("small", {}, String(index + 1));
    return createElement("span.answer", {}, number, createElement("span", {}, renderValue(targets)));
  });
  return createElement(
    value.targets.length || sides ? "div.slot" : "div.slot.empty",
    {
      id: `slot-${phrase}-${slotIndex}`,
      role: hasOwnColumn && "gridcell",
      lang: "ja",
      title: formatStatus(value),
      "data-goto": phrase,
      "data-relation": relation,
    },
    !hasOwnColumn && createElement("small.relation", {}, relation),
    createElement(`span.value.${value.status}`, {}, sides ?? renderValue(value.targets)),
    showsConfidence && createElement("small.confidence", {}, formatPercentage(confidence)),
  );
}
