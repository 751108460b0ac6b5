// Formatting of slot values and predicates, shared by the views.

import { createElement, setContent } from "../dom.js";
import { createExophor, isOptionalMark } from "../targets.js";

/** @import {DocumentModel} from "../document-model.js" */

/** @type {Record<SlotStatus, string>} */
const STATUS_LABELS = {
  proposed: gettext("proposed"),
  confirmed: gettext("confirmed"),
  corrected: gettext("corrected"),
  imported: gettext("imported"),
  unjudged: gettext("unjudged"),
  agreed: gettext("agreed"),
  disputed: gettext("disputed"),
};
const COLOURED_CASES = ["ガ", "ヲ", "ニ", "ガ２"];
/** @type {Record<string, string>} */
const IRREGULAR_PARTICLES = { ガ２: "は", 判ガ: "が", "ノ？": "の" };
/** @type {Record<string, number>} */
const WORD_ORDER_BY_CASE = { ガ２: 0, ガ: 1, ニ: 3, ヲ: 4 };
const DEFAULT_WORD_ORDER = 2;
/** @type {Record<string, string>} */
const CONJUNCTION_BY_MODE = { AND: "と", OR: "か" };
const KATAKANA_TO_HIRAGANA_OFFSET = -0x60;

/** @param {SlotValue} value */
export const formatStatus = ({ status, by: username }) => STATUS_LABELS[status] + (username ? ` · ${username}` : "");

/** @param {number} probability */
export const formatPercentage = (probability) => `${Math.round(100 * probability)}%`;

/**
 * Return the `data-case` value that selects the relation's colour in the stylesheet.
 * @param {string} relation
 */
export const getCaseColour = (relation) => String(COLOURED_CASES.indexOf(relation) + 1);

/**
 * @param {Target} target
 * @param {DocumentModel} [model] If given, a linked phrase is prefixed with the rest of its compound.
 */
export function renderTarget(target, model) {
  const prefix = target.phrase !== null && model?.phrases[target.phrase].lead;
  const prefixElement = prefix && createElement("span.affix", {}, prefix);
  return createElement("span.target", {}, target.approximate && "≒", prefixElement, target.text);
}

/**
 * Render targets for the grid. It has space for the rest of a compound only if the head is one character, such as 者.
 * @param {Target[]} targets
 * @param {DocumentModel} model
 */
export function renderCompactTargets(targets, model) {
  return targets.map((target) => [
    target.mode && createElement("small.mode", {}, ` ${target.mode}\u00a0`),
    renderTarget(target, target.text.length === 1 ? model : undefined),
  ]);
}

/**
 * Render a predicate as a short sentence, such as 著者が 本を 読む. Relations that have no particle follow the predicate.
 * @param {DocumentModel} model
 * @param {number} phrase
 * @returns {DomContent}
 */
export function renderPredicateSummary(model, phrase) {
  const leadingParts = [];
  const trailingParts = [];
  for (const relation of model.getVisibleRelations(phrase).sort((a, b) => getWordOrder(a) - getWordOrder(b))) {
    const value = model.getValue(phrase, relation);
    const targets = value.sides ? [createExophor("［？］")] : value.targets.filter((target) => !isOptionalMark(target));
    if (!targets.length) continue;
    const renderedTargets = targets.map((target, index) => [
      index > 0 && createElement("span.affix", {}, CONJUNCTION_BY_MODE[target.mode] ?? "／"),
      renderTarget(target, model),
    ]);
    const particle = getParticle(relation);
    const part = createElement("span.argument", { "data-case": getCaseColour(relation) });
    if (particle) {
      setContent(part, renderedTargets, createElement("b", {}, particle));
      leadingParts.push(part, " ");
    } else {
      setContent(part, createElement("small", {}, `${relation} `), renderedTargets);
      trailingParts.push(" ", part);
    }
  }
  if (!leadingParts.length && !trailingParts.length) {
    trailingParts.push(" ", createElement("small.affix", {}, gettext("with no argument")));
  }
  return [leadingParts, createElement("strong", {}, model.phrases[phrase].stem), trailingParts];
}

/** @param {string} relation */
const getWordOrder = (relation) => WORD_ORDER_BY_CASE[relation] ?? DEFAULT_WORD_ORDER;

/**
 * Return the particle that marks `relation`, or null if its name is not a particle in katakana.
 * @param {string} relation
 */
function getParticle(relation) {
  if (Object.hasOwn(IRREGULAR_PARTICLES, relation)) return IRREGULAR_PARTICLES[relation];
  if (!/^[ァ-ヶ]+$/.test(relation)) return null;
  return relation.replace(/./g, (kana) => String.fromCharCode(kana.charCodeAt(0) + KATAKANA_TO_HIRAGANA_OFFSET));
}
