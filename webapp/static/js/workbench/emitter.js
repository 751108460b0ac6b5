/**
 * Calls listeners synchronously, in the order of registration.
 * @template {Record<string, unknown[]>} Events Maps each event name to the arguments of its listeners.
 */
export class Emitter {
  /** @type {{[Name in keyof Events]?: ((...args: Events[Name]) => void)[]}} */
  #listeners = {};

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(...args: Events[Name]) => void} listener
   */
  on(name, listener) {
    this.#listeners[name] = [...(this.#listeners[name] ?? []), listener];
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} args
   */
  emit(name, ...args) {
    for (const listener of this.#listeners[name] ?? []) listener(...args);
  }
}
