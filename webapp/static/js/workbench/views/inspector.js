// The panel under the text: a summary of the focused predicate, and the focused slot's targets and candidates.

import { createElement, getElement, setContent } from "../dom.js";
import { describeEntityUses } from "../entities.js";
import { areTargetsEqual, formatTargets, getReferent, parseUnspecified } from "../targets.js";
import { formatPercentage, formatStatus, getCaseColour, renderPredicateSummary, renderTarget } from "./formatting.js";

/** @import {DocumentModel} from "../document-model.js" */
/** @import {EditorStore} from "../editor-store.js" */
/** @typedef {SlotKey & {model: DocumentModel, value: SlotValue}} FocusedSlot */

/** @param {EditorStore} store */
export function mountInspector(store) {
  store.on("focus", () => {
    getElement("inspector").hidden = !store.focus;
    if (!store.focus) return;
    const model = store.requireModel();
    const { phrase, relation } = store.focus;
    const slot = { model, phrase, relation, value: model.getValue(phrase, relation) };
    const suspect = model.findSuspect(phrase, relation);
    const sides = store.candidates.map(({ side }, index) => side && renderDisputeSide(slot, side, index + 1));
    const candidates = store.candidates.map(
      (candidate, index) => !candidate.side && renderCandidate(slot, candidate, index + 1),
    );
    setContent(getElement("predicate-summary"), renderPredicateSummary(model, phrase));
    setContent(getElement("suspect"), suspect?.text);
    getElement("suspect").hidden = !suspect;
    setContent(getElement("slot"), renderSlot(slot, store.selectedTargetIndex));
    setContent(getElement("sides"), sides);
    setContent(getElement("candidates"), candidates);
    getElement("editing").inert = !slot.value.targets.length;
  });
}

/**
 * @param {FocusedSlot} slot
 * @param {number} selectedTargetIndex
 */
function renderSlot(slot, selectedTargetIndex) {
  const { model, phrase, relation, value } = slot;
  const [recentTargets] = model.getRecentValues(phrase, relation);
  return [
    createElement("b.case", { "data-case": getCaseColour(relation), lang: "ja" }, relation),
    value.targets.map((target, index) => renderTargetChip(slot, target, index + 1, index === selectedTargetIndex)),
    createElement("small.muted", {}, formatStatus(value)),
    recentTargets && !areTargetsEqual(recentTargets, value.targets) && renderRepeatButton(recentTargets),
  ];
}

/**
 * @param {FocusedSlot} slot
 * @param {Target} target
 * @param {number} number
 * @param {boolean} isSelected
 */
function renderTargetChip({ model, phrase, relation }, target, number, isSelected) {
  const entity = model.getEntitiesOutsideSlot(phrase, relation).find(({ name }) => name === getReferent(target));
  const isNumbered = Boolean(parseUnspecified(target)?.number);
  return createElement(
    isSelected ? "span.chip.selected" : "span.chip",
    { lang: "ja", "data-target": JSON.stringify(target) },
    createElement(
      "button",
      { "data-command": "nextTarget", "data-number": number },
      target.mode && createElement("small.mode", {}, `${target.mode} `),
      renderTarget(target),
      isNumbered && createElement("small.muted", {}, " ", describeEntityUses(model, entity)),
    ),
    createElement(
      "button",
      { "data-command": "remove", "data-number": number, "aria-label": gettext("Remove the target") },
      "×",
    ),
  );
}

/** @param {Target[]} targets */
function renderRepeatButton(targets) {
  return createElement(
    "button.quiet.repeat-value",
    { "data-command": "repeat", "data-targets": JSON.stringify(targets), title: gettext("Repeat this value") },
    createElement("kbd", {}, "."),
    " ",
    createElement("span", { lang: "ja" }, formatTargets(targets)),
  );
}

const renderNoArgument = () => createElement("span", {}, gettext("no argument"));

/**
 * @param {FocusedSlot} slot
 * @param {DisputeSide} side
 * @param {number} number
 */
function renderDisputeSide({ model, phrase, value }, { by: username, targets }, number) {
  const isSelected = !value.sides && areTargetsEqual(value.targets, targets);
  const renderedTargets = targets.map((target) => [
    target.mode && createElement("small.mode", {}, ` ${target.mode} `),
    renderTarget(target, model),
    target.phrase !== null && createElement("small.muted", {}, " ", describeLocation(model, target.phrase, phrase)),
  ]);
  return createElement(
    "button",
    { "data-command": "candidate", "data-number": number, "aria-pressed": String(isSelected) },
    createElement("kbd", {}, String(number)),
    targets.length ? createElement("span", { lang: "ja" }, renderedTargets) : renderNoArgument(),
    createElement("small.muted", {}, username),
  );
}

/**
 * @param {FocusedSlot} slot
 * @param {Candidate} candidate
 * @param {number} number
 */
function renderCandidate({ model, phrase, value }, { target, probability, note }, number) {
  const isSelected = target
    ? value.targets.some((other) => getReferent(other) === getReferent(target))
    : !value.targets.length && !value.sides;
  const location = target && target.phrase !== null && describeLocation(model, target.phrase, phrase);
  const commandAttributes = { "data-command": "candidate", "data-number": number };
  const toggleLabel = gettext("Add or take out");
  const toggleAttributes = { ...commandAttributes, "data-add": "", title: toggleLabel, "aria-label": toggleLabel };
  return createElement(
    "li",
    { "data-target": JSON.stringify(target) },
    createElement(
      "button.select-candidate",
      { ...commandAttributes, "aria-pressed": String(isSelected) },
      createElement("kbd", {}, String(number)),
      target ? createElement("span", { lang: "ja" }, renderTarget(target, model)) : renderNoArgument(),
      createElement("small.note", {}, note ?? location),
      probability !== undefined && renderProbabilityBar(probability),
    ),
    target && createElement("button.add", toggleAttributes, isSelected ? "−" : "+"),
  );
}

/** @param {number} probability */
function renderProbabilityBar(probability) {
  const percentage = formatPercentage(probability);
  const element = createElement("span.probability", {}, createElement("small", {}, percentage));
  element.style.setProperty("--probability", percentage);
  return element;
}

/**
 * Distinguish mentions of the same word by their particle and their distance in sentences from the predicate.
 * @param {DocumentModel} model
 * @param {number} argumentPhrase
 * @param {number} predicatePhrase
 */
function describeLocation({ phrases }, argumentPhrase, predicatePhrase) {
  const { surface, text, sentence } = phrases[argumentPhrase];
  const distance = sentence - phrases[predicatePhrase].sentence;
  const particle = surface.slice(surface.indexOf(text) + text.length).replace(/\p{P}/gu, "");
  if (!distance) return particle;
  return `${particle} ${distance < 0 ? "↑" : "↓"}${Math.abs(distance)}`;
}
