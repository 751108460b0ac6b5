// Selects any phrase by keyboard. Every visible phrase gets a hint label, and scrolling reassigns the labels.

import { findLowerBound } from "../binary-search.js";
import { createElement, getElement, setContent } from "../dom.js";
import { createLabelReader, LABELS, SINGLE_KEY_LABEL_COUNT } from "../hint-labels.js";
import { measureSpan, positionElement } from "./arcs.js";
import { getPhraseSpan } from "./text.js";

/** @import {EditorStore} from "../editor-store.js" */
/** @typedef {(phrase: number, shiftKey: boolean) => void} PickCallback */

/** @type {Record<string, number>} In heights of the text pane. */
const SCROLL_DISTANCE_BY_KEY = { ArrowUp: -0.5, ArrowDown: 0.5, PageUp: -0.9, PageDown: 0.9 };

export class PhrasePicker {
  #store;
  #textPane = getElement("text-pane");
  /** @type {PickCallback | null} */
  #onPick = null;
  /** @type {number[]} In the order of LABELS. */
  #labelledPhrases = [];
  #readLabel = createLabelReader(new Map());
  #labelledScrollTop = 0;

  /** @param {EditorStore} store */
  constructor(store) {
    this.#store = store;
    store.on("open", () => this.stopPicking());
    this.#textPane.addEventListener("scroll", () => {
      if (this.isActive && this.#textPane.scrollTop !== this.#labelledScrollTop) this.#assignLabels();
    });
  }

  get isActive() {
    return this.#onPick !== null;
  }

  /** @param {PickCallback} onPick */
  startPicking(onPick) {
    this.#onPick = onPick;
    this.#assignLabels();
    getElement("picker-help").hidden = false;
    getElement("overlay-labels").hidden = true;
  }

  stopPicking() {
    this.#onPick = null;
    setContent(getElement("hint-labels"));
    getElement("picker-help").hidden = true;
    getElement("overlay-labels").hidden = false;
  }

  /**
   * @param {number} phrase
   * @param {boolean} shiftKey
   */
  pickPhrase(phrase, shiftKey) {
    const onPick = this.#onPick;
    this.stopPicking();
    onPick?.(phrase, shiftKey);
  }

  /**
   * @param {string} key
   * @param {KeyboardEvent} event
   */
  handleKey(key, event) {
    const scrollDistance = SCROLL_DISTANCE_BY_KEY[key];
    if (key.length > 1 && !scrollDistance && !["Escape", "Enter"].includes(key)) return;
    event.preventDefault();
    if (key === "Escape") return this.stopPicking();
    if (scrollDistance) {
      this.#textPane.scrollBy(0, scrollDistance * this.#textPane.clientHeight);
      // The scroll event may be dispatched after the next key.
      return this.#assignLabels();
    }
    const label = !event.repeat && this.#readLabel(key);
    if (label) this.pickPhrase(this.#labelledPhrases[LABELS.indexOf(label)], event.shiftKey);
  }

  #assignLabels() {
    const { scrollTop, clientHeight } = this.#textPane;
    this.#labelledScrollTop = scrollTop;
    const startPhrase = this.#findFirstPhraseBelow(scrollTop);
    const endPhrase = this.#findFirstPhraseBelow(scrollTop + clientHeight);
    const focusedPhrase = this.#store.focus?.phrase ?? endPhrase;
    // Most arguments precede their predicate, so preceding phrases get most of the single-key labels.
    /** @param {number} phrase */
    const getDistance = (phrase) => (phrase > focusedPhrase ? 2 : 1) * Math.abs(phrase - focusedPhrase);
    const visiblePhrases = Array.from({ length: endPhrase - startPhrase }, (_, index) => startPhrase + index);
    visiblePhrases.sort((a, b) => getDistance(a) - getDistance(b));
    this.#labelledPhrases = [
      ...visiblePhrases.slice(0, SINGLE_KEY_LABEL_COUNT).sort((a, b) => a - b),
      ...visiblePhrases.slice(SINGLE_KEY_LABEL_COUNT, LABELS.length).sort((a, b) => a - b),
    ];

    /** @type {Map<string, HTMLElement>} */
    const elementByLabel = new Map();
    for (const [index, phrase] of this.#labelledPhrases.entries()) {
      const { left, top } = measureSpan(getPhraseSpan(phrase));
      const element = createElement("kbd", { "data-for": phrase }, LABELS[index]);
      elementByLabel.set(LABELS[index], positionElement(element, left, top));
    }
    setContent(getElement("hint-labels"), [...elementByLabel.values()]);
    this.#readLabel = createLabelReader(elementByLabel);
  }

  /** @param {number} y */
  #findFirstPhraseBelow(y) {
    const phraseCount = this.#store.requireModel().phrases.length;
    return findLowerBound(phraseCount, (phrase) => measureSpan(getPhraseSpan(phrase)).top < y);
  }
}
