// The undo history of one tab, across all documents of the project.

import { deserializePosition, loadValue, removeValue, saveValue, serializePosition } from "./session-store.js";

/** @import {StoredPosition} from "./session-store.js" */
/** @typedef {Partial<WriteStep> & {place: StoredPosition, mending?: SyntaxEditRecord}} StoredStep */

const MAX_STEP_COUNT = 500;
const CURSOR_KEY = "undo";

/** @param {number} index */
const getStepKey = (index) => `undo:${index}`;

/** @returns {{done: number, recorded: number}} The number of applied steps, and that number plus the undone ones. */
const loadCursor = () => loadValue(CURSOR_KEY) ?? { done: 0, recorded: 0 };

/**
 * Append a step, and discard the steps that could have been redone.
 * @param {UndoStep} step
 */
export function recordStep({ position, undo, redo, syntaxEdit }) {
  const { done } = loadCursor();
  saveValue(getStepKey(done), { place: serializePosition(position), undo, redo, mending: syntaxEdit });
  removeValue(getStepKey(done - MAX_STEP_COUNT));
  saveValue(CURSOR_KEY, { done: done + 1, recorded: done + 1 });
}

/**
 * Return the next step to replay in `direction`, or null.
 * @param {ReplayDirection} direction
 * @returns {UndoStep | null}
 */
export function peekStep(direction) {
  const { done, recorded } = loadCursor();
  if (direction === "redo" && done >= recorded) return null;
  /** @type {StoredStep | null} */
  const stored = loadValue(getStepKey(direction === "undo" ? done - 1 : done));
  if (!stored) return null;
  const position = deserializePosition(stored.place);
  return { position, undo: stored.undo, redo: stored.redo, syntaxEdit: stored.mending };
}

/** @param {ReplayDirection} direction */
export function moveCursor(direction) {
  const { done, recorded } = loadCursor();
  saveValue(CURSOR_KEY, { done: done + (direction === "undo" ? -1 : 1), recorded });
}

/** @param {ReplayDirection} direction */
export function getNoStepMessage(direction) {
  return direction === "undo" ? gettext("Nothing to undo.") : gettext("Nothing to redo.");
}
