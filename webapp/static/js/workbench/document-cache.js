// Fetches and caches documents. The next document is prefetched while the user works on the current one.

import { config, urls } from "./config.js";
import { DocumentModel } from "./document-model.js";
import { requestJson } from "./http.js";

/** @import {JsonResponse} from "./http.js" */
/** @import {Outbox} from "./outbox.js" */
/** @typedef {JsonResponse<NextDocumentResponse> & {pendingWrites: Write[]}} NextResponse */
/** @typedef {{requestedAt: number, promise: Promise<NextResponse>, response?: NextResponse}} Prefetch */

const MAX_CACHED_COUNT = 10; // undo can return to these documents offline
const PREFETCH_TTL_MS = 0.8 * config.leaseSeconds * 1000;

export class DocumentCache {
  #outbox;
  /** @type {Map<number, DocumentModel>} Oldest first. */
  #modelById = new Map();
  /** @type {DocumentModel[]} Documents that undo has navigated back from. The last is opened next. */
  #forwardStack = [];
  /** @type {Prefetch | null} */
  #prefetch = null;
  /** @type {number | null} The prefetched document that was opened last, until the server has revalidated it. */
  #unvalidatedDocumentId = null;

  /** @param {Outbox} outbox */
  constructor(outbox) {
    this.#outbox = outbox;
  }

  /** @param {number} documentId */
  getDocument(documentId) {
    return this.#modelById.get(documentId);
  }

  /**
   * Build a model from `payload`, apply the writes that it may lack, and cache it.
   * @param {DocumentPayload} payload
   * @param {ReviewTask} [reviewTask]
   * @param {Write[]} pendingWrites The writes that were queued when `payload` was requested.
   */
  addDocument(payload, reviewTask, pendingWrites = []) {
    const model = new DocumentModel(payload, validateReviewTask(reviewTask, payload));
    for (const write of [...pendingWrites, ...this.#outbox.writes]) {
      // Changes from another syntax revision use different phrase indices.
      const hasValidIndices = !write.changes || write.syntax === model.syntaxRevision;
      if (write.document === model.id && hasValidIndices) model.applyWrite(write);
    }
    this.#modelById.delete(model.id);
    this.#modelById.set(model.id, model);
    if (this.#modelById.size > MAX_CACHED_COUNT) {
      const [oldestId] = this.#modelById.keys();
      this.#modelById.delete(oldestId);
    }
    return model;
  }

  /** @param {DocumentPayload} payload The document that is embedded in the page. */
  addInitialDocument(payload) {
    return this.addDocument(payload, undefined, this.#outbox.writesSavedDuringLoad);
  }

  /**
   * Fetch and cache a document. The result's `model` is null if the request fails or is cancelled.
   * @param {EditorPosition} position
   * @param {object} options
   * @param {() => boolean} [options.isCancelled] Called when the response arrives.
   * @param {boolean} [options.checkQueue] Fail if the document is no longer the user's to work on in this queue.
   */
  async fetchDocument({ documentId, reviewTask }, { isCancelled, checkQueue } = {}) {
    const pendingWrites = this.#outbox.writes;
    const queueParameter = checkQueue ? `&queue=${config.queue}` : "";
    /** @type {JsonResponse<DocumentPayload>} */
    const { status, body } = await requestJson(`${urls.sheet}?document=${documentId}${queueParameter}`);
    if (status !== 200 || !body || isCancelled?.()) return { status, model: null };
    return { status, model: this.addDocument(body, reviewTask, pendingWrites) };
  }

  /**
   * Make `source` the next document, because the user has navigated back from it to `destination`.
   * @param {DocumentModel | null} source
   * @param {DocumentModel | null} destination
   */
  pushForwardDocument(source, destination) {
    if (source) this.#forwardStack.push(source);
    this.#forwardStack = this.#forwardStack.filter((model) => model.id !== destination?.id);
  }

  /**
   * Request the document after `current`. Return null if it is already requested or cached.
   * @param {DocumentModel} current
   */
  prefetchNext(current) {
    if (this.#prefetch || this.#forwardStack.length) return null;
    /** @type {Prefetch} */
    const prefetch = {
      requestedAt: Date.now(),
      promise: this.#requestNext(current).then((response) => {
        prefetch.response = response;
        return response;
      }),
    };
    this.#prefetch = prefetch;
    return prefetch.promise;
  }

  /** Return the next document if it is available without a request, or else null. */
  takeNextIfReady() {
    const forwardModel = this.#forwardStack.pop();
    if (forwardModel) {
      const model = this.#modelById.get(forwardModel.id) ?? forwardModel;
      this.#modelById.set(model.id, model);
      return model;
    }
    if (this.#prefetch && Date.now() - this.#prefetch.requestedAt > PREFETCH_TTL_MS) this.#prefetch = null;
    const response = this.#prefetch?.response;
    const model = response ? this.#addFromResponse(response) : null;
    if (model) {
      this.#prefetch = null;
      this.#unvalidatedDocumentId = model.id;
    }
    return model;
  }

  /**
   * Resolve with the next `model`, or `html` that explains why there is none, or only the `status` of a failure.
   * @param {DocumentModel | null} previous
   * @returns {Promise<{model: DocumentModel | null, html?: string, status?: number}>}
   */
  async takeNext(previous) {
    await this.#prefetch?.promise;
    const model = this.takeNextIfReady();
    if (model) return { model };
    this.#prefetch = null;
    // The server's choice of the next document depends on the queued writes.
    await this.#outbox.flush();
    const response = await this.#requestNext(config.fromQueue ? null : previous);
    return { model: this.#addFromResponse(response), html: response.body?.html, status: response.status };
  }

  /** @param {NextResponse} response */
  #addFromResponse({ body, pendingWrites }) {
    return body?.sheet ? this.addDocument(body.sheet, body.errand, pendingWrites) : null;
  }

  /**
   * @param {DocumentModel | null} current
   * @returns {Promise<NextResponse>}
   */
  async #requestNext(current) {
    const pendingWrites = this.#outbox.writes;
    const releasedIds = pendingWrites.filter((write) => write.kind === "release").map((write) => write.document);
    const needsValidation = current?.id === this.#unvalidatedDocumentId;
    if (needsValidation) this.#unvalidatedDocumentId = null;
    /** @type {JsonResponse<NextDocumentResponse>} */
    const response = await requestJson(urls.next_sheet, {
      holding: current ? [current.id, ...releasedIds] : releasedIds,
      after: config.fromQueue ? null : current?.id,
      prefetched: needsValidation ? current.id : undefined,
    });
    return { ...response, pendingWrites };
  }
}

/**
 * Return `reviewTask` with its syntax revision, or undefined if it no longer applies to `payload`.
 * @param {ReviewTask | undefined} reviewTask
 * @param {DocumentPayload} payload
 */
function validateReviewTask(reviewTask, payload) {
  if (!reviewTask) return undefined;
  const { revision } = payload.syntax;
  // A task from before a syntax edit uses different phrase indices.
  if ((reviewTask.syntax ?? revision) !== revision) return undefined;
  // The document was assigned for double annotation after it was served.
  if (payload.isSealed && reviewTask.why !== payload.why) return undefined;
  return { ...reviewTask, syntax: revision };
}
