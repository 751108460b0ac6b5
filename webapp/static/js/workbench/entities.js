// Numbered exophors. Each is offered with the slots that use it, so that the user need not remember its number.

import { createExophor } from "./targets.js";

/** @import {DocumentModel} from "./document-model.js" */

const MAX_LISTED_USES = 2;

/**
 * @param {NumberedEntity[]} entities
 * @param {string} kind
 */
const getUsedNumbers = (entities, kind) =>
  entities.filter((entity) => entity.kind === kind).map(({ number }) => number);

/**
 * @param {NumberedEntity[]} entities
 * @param {string} kind
 */
function findUnusedNumber(entities, kind) {
  const usedNumbers = new Set(getUsedNumbers(entities, kind));
  let number = 1;
  while (usedNumbers.has(number)) number += 1;
  return number;
}

/**
 * Return the next name in the cycle: the existing entities of the kind, a new entity, then the kind with no number.
 * @param {NumberedEntity[]} entities
 * @param {{kind: string, number: number}} current
 */
export function getNextEntityName(entities, { kind, number }) {
  const cycle = [...getUsedNumbers(entities, kind).sort((a, b) => a - b), findUnusedNumber(entities, kind), ""];
  return kind + cycle[cycle.indexOf(number) + 1];
}

/**
 * @param {DocumentModel} model
 * @param {NumberedEntity | undefined} entity Undefined for a number that no other slot uses.
 */
export function describeEntityUses(model, entity) {
  if (!entity) return gettext("a new one");
  const slots = entity.slots.slice(0, MAX_LISTED_USES);
  return slots.map(({ phrase, relation }) => `${model.phrases[phrase].text}·${relation}`).join(" ");
}

/**
 * @param {DocumentModel} model
 * @param {NumberedEntity} entity
 */
export function createEntityCandidate(model, entity) {
  return { target: createExophor(entity.name), note: describeEntityUses(model, entity) };
}

/**
 * @param {NumberedEntity[]} entities
 * @param {string} kind
 */
export function createNewEntityCandidate(entities, kind) {
  return { target: createExophor(kind + findUnusedNumber(entities, kind)), note: gettext("a new one") };
}
