// Operations on a slot's value, a list of targets as in pas_core/slots.py. No function mutates its arguments.

import { terms } from "./config.js";

const [AND_MODE, , AMBIGUOUS_MODE] = terms.modes;
/** @type {(string | number)[]} */
const PERSON_EXOPHORS = [terms.author, terms.reader, terms.unspecified[0]];
const TRAILING_DIGITS = /[0-9０-９]*$/;

/**
 * @param {string} text
 * @returns {Target}
 */
export const createExophor = (text) => ({ phrase: null, text, mode: "", approximate: false, dangling: "" });

/**
 * @param {number} phrase
 * @param {string} text
 * @returns {Target}
 */
export const createLink = (phrase, text) => ({ ...createExophor(text), phrase });

/** @param {Target} target */
const isExophor = (target) => target.phrase === null && !target.dangling;

/** @param {Target} target */
export const isOptionalMark = (target) => isExophor(target) && target.text === terms.optional;

/**
 * Parse `不特定:人２` into `{kind: "不特定:人", number: 2}`. The number is 0 if absent. Return null for other targets.
 * @param {Target} target
 */
export function parseUnspecified(target) {
  const kind = target.text.replace(TRAILING_DIGITS, "");
  if (!isExophor(target) || !terms.unspecified.includes(kind)) return null;
  return { kind, number: Number(target.text.slice(kind.length).normalize("NFKC")) };
}

/**
 * Return what `target` refers to: a phrase index, or an exophor's name with ASCII digits.
 * @param {Target} target
 */
export function getReferent(target) {
  if (target.phrase !== null) return target.phrase;
  const entity = parseUnspecified(target);
  return entity?.number ? entity.kind + entity.number : target.dangling || target.text;
}

/**
 * Compare two slot values. Null and undefined both mean unjudged, which differs from an empty list.
 * @param {Target[] | null | undefined} first
 * @param {Target[] | null | undefined} second
 */
export function areTargetsEqual(first, second) {
  /** @param {Target} target */
  const listFields = ({ phrase, text, mode, approximate, dangling }) => [phrase, text, mode, approximate, dangling];
  return JSON.stringify(first?.map(listFields)) === JSON.stringify(second?.map(listFields));
}

/**
 * @param {Target[]} targets
 * @param {number} targetIndex
 * @param {Partial<Target>} fields
 */
export function updateTarget(targets, targetIndex, fields) {
  return targets.map((target, index) => (index === targetIndex ? { ...target, ...fields } : target));
}

/**
 * Remove one target, along with a なし or a mode that no target precedes any more.
 * @param {Target[]} targets
 * @param {number} targetIndex
 */
export function removeTarget(targets, targetIndex) {
  const remaining = targets.filter((_, index) => index !== targetIndex);
  if (remaining.every(isOptionalMark)) return [];
  return targetIndex === 0 ? updateTarget(remaining, 0, { mode: "" }) : remaining;
}

/**
 * Remove `target` if its referent is present. Otherwise add it with its most common mode, keeping なし last.
 * @param {Target[]} targets
 * @param {Target} target
 */
export function toggleTarget(targets, target) {
  const existingIndex = targets.findIndex((other) => getReferent(other) === getReferent(target));
  if (existingIndex >= 0) return removeTarget(targets, existingIndex);
  if (!targets.length) return [target];
  const argumentTargets = targets.filter((other) => !isOptionalMark(other));
  const hasPerson = [target, ...argumentTargets].some((other) => PERSON_EXOPHORS.includes(getReferent(other)));
  const mode = isOptionalMark(target) || hasPerson ? AMBIGUOUS_MODE : argumentTargets.at(-1)?.mode || AND_MODE;
  const insertionIndex = isOptionalMark(targets[targets.length - 1]) ? targets.length - 1 : targets.length;
  return [...targets.slice(0, insertionIndex), { ...target, mode }, ...targets.slice(insertionIndex)];
}

/** @param {string} mode */
export const getNextMode = (mode) => terms.modes[(terms.modes.indexOf(mode) + 1) % terms.modes.length];

/** @param {Target[]} targets */
export function formatTargets(targets) {
  const texts = targets.map(({ mode, approximate, text }) => (mode && `${mode} `) + (approximate ? "≒" : "") + text);
  return texts.join(" ") || "—";
}
