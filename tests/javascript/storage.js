// localStorage and sessionStorage for Node.js.

export const OWNER = "7-1790000000";

/** As in a browser, the entries are the enumerable properties. */
class MemoryStorage {
  getItem(key) {
    return Object.hasOwn(this, key) ? this[key] : null;
  }

  setItem(key, value) {
    this[key] = String(value);
  }

  removeItem(key) {
    delete this[key];
  }
}

export function resetStorage() {
  globalThis.localStorage = new MemoryStorage();
  globalThis.sessionStorage = new MemoryStorage();
}

export function exceedQuota(storage) {
  Object.defineProperty(storage, "setItem", {
    value() {
      throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
    },
  });
}
