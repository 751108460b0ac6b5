// State that one tab keeps for one project across reloads. The stored keys and values outlive an upgrade.

import { config } from "./config.js";

const KEY_PREFIX = `tenioha:${config.owner}:${config.project}:`;

/** @typedef {FocusRequest & {document: number, errand: ReviewTask, syntax: string}} StoredPosition */

/**
 * @template Value
 * @param {string} key
 * @returns {Value | null}
 */
export const loadValue = (key) => JSON.parse(sessionStorage.getItem(KEY_PREFIX + key) ?? "null");

/** @param {string} key */
export const removeValue = (key) => sessionStorage.removeItem(KEY_PREFIX + key);

/**
 * @param {string} key
 * @param {object} value
 */
export function saveValue(key, value) {
  try {
    sessionStorage.setItem(KEY_PREFIX + key, JSON.stringify(value));
  } catch {
    // Exceeding the quota loses an undo step, but must not abort the judgement.
    removeValue(key);
  }
}

/**
 * @param {EditorPosition} position
 * @returns {StoredPosition}
 */
export function serializePosition({ documentId, reviewTask, syntaxHash, phrase, relation }) {
  return { document: documentId, errand: reviewTask, syntax: syntaxHash, phrase, relation };
}

/**
 * @param {StoredPosition} stored
 * @returns {EditorPosition}
 */
export function deserializePosition({ document, errand, syntax, phrase, relation }) {
  return { documentId: document, reviewTask: errand, syntaxHash: syntax, phrase, relation };
}
