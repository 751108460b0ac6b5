// Navigation between documents: on page load, to the next document, and back by undo.

import { config, urls } from "./config.js";
import { showToast } from "./dom.js";
import { Emitter } from "./emitter.js";
import { deserializePosition, loadValue, removeValue, saveValue, serializePosition } from "./session-store.js";
import { getNoStepMessage, moveCursor, peekStep } from "./undo-history.js";

/** @import {DocumentCache} from "./document-cache.js" */
/** @import {DocumentModel} from "./document-model.js" */
/** @import {EditorStore} from "./editor-store.js" */
/** @import {StoredPosition} from "./session-store.js" */
/** @import {SyntaxClient} from "./syntax-client.js" */

const POLL_INTERVAL_MS = 3000;
const POSITION_KEY = config.fromQueue ? `place-in-${urls.next_sheet}` : "place";

/**
 * Emits "waiting" while there is no document to show, with the server's explanation or the status of a failed request.
 * @extends {Emitter<{waiting: [{html?: string, status?: number}]}>}
 */
export class DocumentNavigator extends Emitter {
  #store;
  #cache;
  #syntaxClient;
  /** @type {DocumentModel | null} */
  #lastModel = null;
  /** Incremented by each navigation, which cancels the polling of the previous one. */
  #navigationId = 0;
  /** @type {Promise<void> | null} */
  #replayQueue = null;
  /** Used to detect user input during a request. */
  #focusEventCount = 0;

  /**
   * @param {EditorStore} store
   * @param {DocumentCache} cache
   * @param {SyntaxClient} syntaxClient
   */
  constructor(store, cache, syntaxClient) {
    super();
    this.#store = store;
    this.#cache = cache;
    this.#syntaxClient = syntaxClient;
    store.on("focus", () => {
      this.#focusEventCount += 1;
      saveValue(POSITION_KEY, { ...serializePosition(store.position), at: Date.now() });
    });
  }

  /** Open the document embedded in the page, or else the tab's last document if it is still leased, or else the next. */
  async openInitialDocument() {
    /** @type {StoredPosition & {at: number} | null} */
    const stored = loadValue(POSITION_KEY);
    const position = stored && deserializePosition(stored);
    if (config.first) {
      const initialFocus = parseFocusFromUrl() ?? (position?.documentId === config.first.id ? position : null);
      return this.#openDocument(this.#cache.addInitialDocument(config.first), initialFocus);
    }
    if (position && Date.now() - stored.at < config.leaseSeconds * 1000) {
      const { model } = await this.#cache.fetchDocument(position, { checkQueue: true });
      if (model) return this.#openDocument(model, position);
    }
    return this.openNextDocument();
  }

  /** Release the open document, and poll until the server has another. */
  async openNextDocument() {
    if (config.fromQueue && this.#store.model) this.#store.submitWrites({ kind: "release" });
    removeValue(POSITION_KEY);
    const readyModel = this.#cache.takeNextIfReady();
    if (readyModel) return this.#openDocument(readyModel);
    this.#navigationId += 1;
    const navigationId = this.#navigationId;
    this.#store.openDocument(null);
    this.emit("waiting", {});
    while (navigationId === this.#navigationId) {
      const { model, html, status } = await this.#cache.takeNext(this.#lastModel);
      if (navigationId !== this.#navigationId) {
        if (model) this.#cache.pushForwardDocument(model, this.#lastModel);
        return;
      }
      if (model) return this.#openDocument(model);
      this.emit("waiting", { html, status });
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    }
  }

  /**
   * Go to another page. The open document is not resumed afterwards.
   * @param {string} url
   */
  leaveWorkbench(url) {
    removeValue(POSITION_KEY);
    location.assign(url);
  }

  /**
   * Fetch the open document again, as when its proposals are ready. User input during the request cancels it.
   * @param {{keepFocus: boolean}} options
   */
  async reloadDocument({ keepFocus }) {
    const focusEventCount = this.#focusEventCount;
    const isCancelled = () => focusEventCount !== this.#focusEventCount || !this.#store.model;
    const { model } = await this.#cache.fetchDocument(this.#store.position, { isCancelled });
    if (model) this.#openDocument(model, keepFocus ? this.#store.position : null);
  }

  /**
   * Undo or redo one step. Calls made while a step waits for the server are queued.
   * @param {ReplayDirection} direction
   */
  replayStep(direction) {
    const step = peekStep(direction);
    const needsRequest = step && (step.syntaxEdit || !this.#cache.getDocument(step.position.documentId));
    if (!this.#replayQueue && !needsRequest) return this.#replayCachedStep(direction);
    const replayQueue = (this.#replayQueue ?? Promise.resolve()).then(async () => {
      await this.#fetchAndReplayStep(direction);
      if (this.#replayQueue === replayQueue) this.#replayQueue = null;
    });
    this.#replayQueue = replayQueue;
    return replayQueue;
  }

  /** @param {ReplayDirection} direction */
  async #fetchAndReplayStep(direction) {
    const position = peekStep(direction)?.position;
    if (position && !this.#cache.getDocument(position.documentId)) {
      const { status } = await this.#cache.fetchDocument(position);
      if (status === 404) return moveCursor(direction);
    }
    await this.#replayCachedStep(direction);
  }

  /** @param {ReplayDirection} direction */
  async #replayCachedStep(direction) {
    const step = peekStep(direction);
    if (!step) return showToast(getNoStepMessage(direction));
    const { position, syntaxEdit } = step;
    const model = this.#cache.getDocument(position.documentId);
    if (!model) return showToast(gettext("That step is in another document, and the server does not answer."));
    if (model !== this.#store.model) {
      this.#cache.pushForwardDocument(this.#store.model, model);
      this.#openDocument(model, position);
    }
    const expectedSyntaxHash = syntaxEdit && direction === "undo" ? syntaxEdit.after : position.syntaxHash;
    if (model.syntaxHash !== expectedSyntaxHash) {
      moveCursor(direction);
      return showToast(gettext("That step is passed over, because the syntax was edited elsewhere since."));
    }
    if (syntaxEdit) {
      if (await this.#syntaxClient.replayEdit(syntaxEdit, direction)) moveCursor(direction);
      return;
    }
    const writes = step[direction] ?? [];
    const firstWrite = writes.at(0);
    const needsUnlock = firstWrite && !firstWrite.unlock && !firstWrite.kind.startsWith("undo-");
    if (needsUnlock && this.#store.isLocked) return showToast(this.#store.denialReason);
    moveCursor(direction);
    const denialReason = firstWrite?.kind === "unfit" ? model.unfitDenialReason : model.readOnlyReason;
    if (denialReason) showToast(denialReason);
    else this.#store.submitWrites(...writes);
    this.#store.setFocus(position.phrase, position.relation);
  }

  /**
   * @param {DocumentModel} model
   * @param {FocusRequest | null} [initialFocus]
   */
  #openDocument(model, initialFocus) {
    this.#navigationId += 1;
    this.#lastModel = model;
    if (!config.fromQueue) history.replaceState(null, "", model.url);
    this.#store.openDocument(model, initialFocus);
    const focusEventCount = this.#focusEventCount;
    this.#cache.prefetchNext(model)?.then(({ body }) => {
      if (body?.prefetched) this.#revalidateDocument(model, body.prefetched, focusEventCount !== this.#focusEventCount);
    });
  }

  /**
   * Handle a document that was reassigned, excluded or set to double annotation between its prefetch and its opening.
   * @param {DocumentModel} model
   * @param {PrefetchStatus} status
   * @param {boolean} hasUserInput
   */
  #revalidateDocument(model, status, hasUserInput) {
    if (model !== this.#store.model) return;
    if (status.withdrawalReason) {
      showToast(`${model.name}: ${status.withdrawalReason}`);
      // After user input the document stays open, so that the next key is not applied to another document.
      if (!hasUserInput) this.openNextDocument();
    } else if (status.isSealed !== model.isSealed) {
      this.reloadDocument({ keepFocus: false });
    }
  }
}

/** @returns {FocusRequest | null} */
function parseFocusFromUrl() {
  const query = new URLSearchParams(location.search);
  return query.has("phrase") ? { phrase: Number(query.get("phrase")), relation: query.get("relation") } : null;
}
