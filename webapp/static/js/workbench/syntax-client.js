// Syntax edits. They renumber phrases, so unlike other writes they wait for the server and replace the document model.

import { urls } from "./config.js";
import { Emitter } from "./emitter.js";
import { requestJson } from "./http.js";
import { formatTargets } from "./targets.js";
import { recordStep } from "./undo-history.js";
import { selectMenuItem } from "./views/menu.js";

/** @import {DocumentCache} from "./document-cache.js" */
/** @import {EditorStore} from "./editor-store.js" */
/** @import {JsonResponse} from "./http.js" */

/**
 * Emits "sentence" with each sentence from the server and the caret's offset, and "error" with a failure's message.
 * @extends {Emitter<{sentence: [SentencePayload, number], error: [string]}>}
 */
export class SyntaxClient extends Emitter {
  #store;
  #cache;

  /**
   * @param {EditorStore} store
   * @param {DocumentCache} cache
   */
  constructor(store, cache) {
    super();
    this.#store = store;
    this.#cache = cache;
  }

  /**
   * Fetch the sentence that contains `offset`. Resolves with whether it was received.
   * @param {number} offset
   */
  async fetchSentence(offset) {
    const { body } = await this.#sendRequest(offset);
    return Boolean(body?.sentence);
  }

  /**
   * Apply `edit`, and record it for undo if it changed the syntax.
   * @param {SyntaxEdit} edit
   */
  async applyEdit(edit) {
    const { position, isUnlocked: unlock } = this.#store;
    const caret = edit.at;
    const choices = await this.#submitEdit({ edit, unlock }, caret);
    const newSyntaxHash = this.#store.model?.syntaxHash;
    if (choices && newSyntaxHash && newSyntaxHash !== position.syntaxHash) {
      recordStep({ position, syntaxEdit: { edit, choices, caret, after: newSyntaxHash, unlock } });
    }
  }

  /**
   * Undo or redo an edit. Resolves with whether it succeeded.
   * @param {SyntaxEditRecord} record
   * @param {ReplayDirection} direction
   */
  async replayEdit({ edit, choices, caret, unlock }, direction) {
    const request = direction === "undo" ? {} : { edit, choices };
    return Boolean(await this.#submitEdit({ ...request, unlock: unlock || this.#store.isUnlocked }, caret));
  }

  /**
   * @param {{edit?: SyntaxEdit, choices?: Record<string, string>, unlock: boolean}} request With no `edit`, an undo.
   * @param {number} caretOffset
   * @returns {Promise<Record<string, string> | null>} The collision choices, or null if the edit was not applied.
   */
  async #submitEdit(request, caretOffset) {
    if (!(await this.#store.flushWrites())) {
      this.emit("error", gettext("Syntax can be edited once your work is saved."));
      return null;
    }
    const idempotencyKey = crypto.getRandomValues(new Uint32Array(3)).join("-");
    const { status, body } = await this.#sendRequest(caretOffset, { ...request, key: idempotencyKey });
    if (!body?.collisions) return status === 200 ? (request.choices ?? {}) : null;
    const choices = await promptForCollisionChoices(body.collisions);
    return choices && this.#submitEdit({ ...request, choices }, caretOffset);
  }

  /**
   * @param {number} offset
   * @param {object} [data]
   */
  async #sendRequest(offset, data) {
    const { id, syntaxRevision } = this.#store.requireModel();
    const url = `${urls.syntax}?document=${id}&revision=${syntaxRevision}&at=${offset}`;
    /** @type {JsonResponse<SyntaxResponse>} */
    const { status, body } = await requestJson(url, data);
    if (body?.sheet && body.moved && this.#store.model?.id === id) this.#replaceDocument(body.sheet, body.moved);
    if (body?.sentence) this.emit("sentence", body.sentence, offset);
    if (!body) this.emit("error", gettext("The server does not answer. Syntax cannot be edited without it."));
    else if (body.error) this.emit("error", body.error);
    return { status, body };
  }

  /**
   * Open `payload`, and remap the review task and the focus to its phrases.
   * @param {DocumentPayload} payload
   * @param {number[]} newIndexByPhrase
   */
  #replaceDocument(payload, newIndexByPhrase) {
    const { reviewTask } = this.#store.requireModel();
    const { focus } = this.#store;
    const isRenumbered = newIndexByPhrase.length !== payload.phrases.length;
    const model = this.#cache.addDocument(payload, {
      ...reviewTask,
      syntax: payload.syntax.revision,
      doubts: reviewTask.doubts.map(([phrase, errorProbability]) => [newIndexByPhrase[phrase], errorProbability]),
      suspects: isRenumbered ? [] : reviewTask.suspects,
    });
    const phrase = focus && (newIndexByPhrase[focus.phrase] ?? null);
    this.#store.openDocument(model, { phrase, relation: focus?.relation ?? null });
  }
}

/**
 * Resolve with the value to keep for each relation, or with null if the user cancels the join.
 * @param {MergeCollision[]} collisions
 */
async function promptForCollisionChoices(collisions) {
  /** @type {Record<string, string>} */
  const choices = {};
  for (const { relation, values } of collisions) {
    const [first, second] = values.map(formatTargets);
    if (second === undefined) {
      const format = gettext("The link %s → %s would point at its own phrase. Undo brings it back.");
      const items = [{ text: gettext("Remove it and join") }];
      if (!(await selectMenuItem(interpolate(format, [relation, first]), items))) return null;
    } else if (!Object.hasOwn(choices, relation)) {
      const format = gettext("Both phrases have %s. What shall the joined one keep? Undo brings both back.");
      const item = await selectMenuItem(interpolate(format, [relation]), [
        { choice: "both", text: gettext("Both") },
        { choice: "first", text: first },
        { choice: "second", text: second },
      ]);
      if (!item) return null;
      choices[relation] = item.choice;
    }
  }
  return choices;
}
