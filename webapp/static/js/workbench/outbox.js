// The queue of writes that the server has not saved yet.
//
// Each write is its own localStorage entry, so tabs never overwrite each other's writes. Any tab may send any write,
// even concurrently: every tab sends the oldest first, and the server detects a repeat by its idempotency key.

import { config, urls } from "./config.js";
import { Emitter } from "./emitter.js";
import { requestJson } from "./http.js";

/** @import {JsonResponse} from "./http.js" */
/** @typedef {WriteError & {write: QueuedWrite}} Rejection */

const KEY_PREFIX = `tenioha:${config.owner}:outbox:`;
const RECENTLY_SAVED_KEY = `tenioha:${config.owner}:latest`;
const BATCH_SIZE = 25;
const MAX_RECENTLY_SAVED_COUNT = 100;
const CLOCK_TOLERANCE_MS = 1000;
const MIN_RETRY_DELAY_MS = 500;
const MAX_RETRY_DELAY_MS = 8000;
// After this many consecutive failures, an HTTP error counts as a rejection, which the user resolves.
const MAX_RETRY_COUNT = 3;
const TRANSIENT_STATUSES = [401, 408, 429];

/**
 * Emits "change" when its writes or its state change, and "saved" when the server has saved writes.
 * @extends {Emitter<{change: [], saved: []}>}
 */
export class Outbox extends Emitter {
  /** @type {"offline" | "signed-out" | null} */
  connectionError = null;
  /** @type {Map<string, QueuedWrite>} Writes that exceeded the localStorage quota, by storage key. */
  #memoryWrites = new Map();
  /** @type {Promise<void> | null} */
  #flushPromise = null;
  #failureCount = 0;
  /** @type {number | undefined} */
  #retryTimer;

  constructor() {
    super();
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(KEY_PREFIX)) this.#scheduleFlush(MIN_RETRY_DELAY_MS);
    });
    for (const eventName of ["online", "focus"]) addEventListener(eventName, () => this.flush());
  }

  /** The queued writes, oldest first. */
  get writes() {
    return this.#loadWrites(this.#storageKeys);
  }

  /** The writes that any tab has saved since this page was requested. The page's payload may lack them. */
  get writesSavedDuringLoad() {
    return loadRecentlySaved().filter(({ savedAt }) => savedAt >= performance.timeOrigin - CLOCK_TOLERANCE_MS);
  }

  get size() {
    return this.#storageKeys.length;
  }

  /** Whether every queued write would survive closing the tab. */
  get isDurable() {
    return this.#memoryWrites.size === 0;
  }

  /**
   * The server's rejection of the oldest write, if any. It blocks the queue until the user resolves it.
   * @returns {Rejection | null}
   */
  get rejection() {
    const [write] = this.#loadWrites(this.#storageKeys.slice(0, 1));
    return write?.refusal ? { ...write.refusal, write } : null;
  }

  /** @param {Write} write */
  addWrite(write) {
    // A clock that is set back must not order a write before an older one.
    const lastSequenceNumber = Number.parseInt(this.#storageKeys.at(-1)?.slice(KEY_PREFIX.length) ?? "0", 10);
    const sequenceNumber = Math.max(Date.now(), lastSequenceNumber + 1);
    const randomSuffix = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.#storeWrite({ ...write, key: `${String(sequenceNumber).padStart(15, "0")}-${randomSuffix}` });
    if (!this.#failureCount) setTimeout(() => this.flush());
    this.emit("change");
  }

  /**
   * Replace the queued write that has the same key, and clear its rejection.
   * @param {QueuedWrite} write
   */
  requeueWrite(write) {
    this.#storeWrite({ ...write, refusal: undefined });
  }

  /** @param {QueuedWrite} write */
  removeWrite(write) {
    localStorage.removeItem(KEY_PREFIX + write.key);
    this.#memoryWrites.delete(KEY_PREFIX + write.key);
  }

  /** Send the queued writes. Resolves when the queue is empty, or after a failure or a rejection. */
  flush() {
    clearTimeout(this.#retryTimer);
    this.#flushPromise ??= this.#drainQueue().finally(() => {
      this.#flushPromise = null;
      this.emit("change");
    });
    return this.#flushPromise;
  }

  get #storageKeys() {
    const storedKeys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
    return [...new Set([...storedKeys, ...this.#memoryWrites.keys()])].sort();
  }

  /**
   * @param {string[]} storageKeys Keys that another tab has removed are skipped.
   * @returns {QueuedWrite[]}
   */
  #loadWrites(storageKeys) {
    return storageKeys
      .map((key) => this.#memoryWrites.get(key) ?? JSON.parse(localStorage.getItem(key) ?? "null"))
      .filter(Boolean);
  }

  /** @param {QueuedWrite} write */
  #storeWrite(write) {
    const storageKey = KEY_PREFIX + write.key;
    try {
      localStorage.setItem(storageKey, JSON.stringify(write));
      this.#memoryWrites.delete(storageKey);
    } catch {
      this.#memoryWrites.set(storageKey, write);
    }
  }

  async #drainQueue() {
    while (this.size && !this.rejection) {
      if (!(await this.#sendBatch())) break;
    }
    if (!this.size) this.#resetFailures();
  }

  /** Resolves with false if a retry was scheduled. */
  async #sendBatch() {
    // After a failure, send one write at a time, so that a server error is attributed to the write that causes it.
    const writes = this.#loadWrites(this.#storageKeys.slice(0, this.#failureCount ? 1 : BATCH_SIZE));
    /** @type {JsonResponse<WritesResponse>} */
    const { status, body } = await requestJson(urls.writes, { owner: config.owner, writes });
    const result = Number.isInteger(body?.saved) ? body : null;
    const isPermanentStatus = status >= 400 && status <= 500 && !TRANSIENT_STATUSES.includes(status);
    if (!result && (!isPermanentStatus || this.#failureCount < MAX_RETRY_COUNT)) {
      this.connectionError = status === 401 ? "signed-out" : "offline";
      const delayMs = Math.min(MIN_RETRY_DELAY_MS * 2 ** this.#failureCount, MAX_RETRY_DELAY_MS);
      this.#failureCount += 1;
      this.#scheduleFlush(delayMs);
      return false;
    }
    this.#resetFailures();
    const { saved: savedCount, ...error } = result ?? { saved: 0, error: `HTTP ${status}` };
    const savedWrites = writes.slice(0, savedCount);
    appendRecentlySaved(savedWrites);
    for (const write of savedWrites) this.removeWrite(write);
    if (savedCount < writes.length) this.#rejectWrite(writes[savedCount], status, error);
    if (savedCount) this.emit("saved");
    this.emit("change");
    return true;
  }

  /**
   * @param {QueuedWrite} write
   * @param {number} status
   * @param {WriteError} error
   */
  #rejectWrite(write, status, error) {
    // An excluded or removed document has no lease to release, so the user has nothing to resolve.
    if (status === 404 && write.kind === "release") return this.removeWrite(write);
    // Another tab may have resolved this rejection while the request was in flight.
    const [storedWrite] = this.#loadWrites([KEY_PREFIX + write.key]);
    if (JSON.stringify(storedWrite) === JSON.stringify(write)) this.#storeWrite({ ...write, refusal: error });
  }

  #resetFailures() {
    this.connectionError = null;
    this.#failureCount = 0;
  }

  /** @param {number} delayMs */
  #scheduleFlush(delayMs) {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = setTimeout(() => this.flush(), delayMs);
    this.emit("change");
  }
}

/** @returns {(QueuedWrite & {savedAt: number})[]} */
const loadRecentlySaved = () => JSON.parse(localStorage.getItem(RECENTLY_SAVED_KEY) ?? "[]");

/** @param {QueuedWrite[]} writes */
function appendRecentlySaved(writes) {
  const entries = [...loadRecentlySaved(), ...writes.map((write) => ({ ...write, savedAt: Date.now() }))];
  try {
    localStorage.setItem(RECENTLY_SAVED_KEY, JSON.stringify(entries.slice(-MAX_RECENTLY_SAVED_COUNT)));
  } catch {
    // Free the quota for unsent writes.
    localStorage.removeItem(RECENTLY_SAVED_KEY);
  }
}
