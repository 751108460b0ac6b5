// The sentence in the syntax editor, with a caret before one of its graphemes. Offsets count from the document's start.

import { requireValue } from "../assert.js";
import {
  createElement,
  createHighlighter,
  findClosest,
  findElements,
  getData,
  getElement,
  setContent,
} from "../dom.js";

export class SentenceView {
  caretOffset = 0;
  /** @type {number | null} The other end of the selection, if there is one. */
  anchorOffset = null;
  #startOffset = 0;
  #endOffset = 0;
  #documentLength = 0;
  /** @type {HTMLElement[]} */
  #graphemeElements = [];
  #highlightCaret = createHighlighter("caret");
  #highlightSelection = createHighlighter("selected");
  #highlightPhrase = createHighlighter("focused");
  #highlightHead = createHighlighter("head");

  /**
   * @param {SentencePayload} payload
   * @param {number} caretOffset
   */
  showSentence({ html, start, end, length }, caretOffset) {
    getElement("sentence").innerHTML = html; // escaped by the server
    this.#startOffset = start;
    this.#endOffset = end;
    this.#documentLength = length;
    this.#graphemeElements = findElements(getElement("sentence"), "[data-offset]");
    this.moveCaret(caretOffset);
  }

  /** The fields of the morpheme at the caret. */
  get morpheme() {
    const element = requireValue(findClosest(this.#caretElement, ".morpheme"), "the morpheme at the caret");
    return {
      surface: getData(element, "surface"),
      reading: getData(element, "reading"),
      lemma: getData(element, "lemma"),
      pos: getData(element, "pos"),
      subpos: getData(element, "subpos"),
      inflection: getData(element, "inflection"),
    };
  }

  /** The base phrase at the caret. */
  get phraseElement() {
    return requireValue(findClosest(this.#caretElement, ".phrase"), "the phrase at the caret");
  }

  get phraseElements() {
    return findElements(getElement("sentence"), ".phrase");
  }

  /** @param {number} offset */
  containsOffset(offset) {
    return this.#startOffset <= offset && offset < this.#endOffset;
  }

  /**
   * Return the offset of the next or previous grapheme or phrase. It may be in an adjacent sentence.
   * @param {1 | -1} direction
   * @param {"grapheme" | "phrase"} unit
   */
  findAdjacentOffset(direction, unit) {
    const offsets = (unit === "phrase" ? this.phraseElements : this.#graphemeElements).map(getOffset);
    if (direction < 0)
      return offsets.findLast((offset) => offset < this.caretOffset) ?? Math.max(0, this.#startOffset - 1);
    const isLastSentence = this.#endOffset >= this.#documentLength;
    return offsets.find((offset) => offset > this.caretOffset) ?? (isLastSentence ? this.caretOffset : this.#endOffset);
  }

  /** @param {number} offset Rounded down to the start of a grapheme. */
  moveCaret(offset, extendSelection = false) {
    this.anchorOffset = extendSelection ? (this.anchorOffset ?? this.caretOffset) : null;
    const caretElement = this.#findGraphemeElement(offset);
    this.caretOffset = getOffset(caretElement);
    this.#highlightCaret([caretElement]);
    this.#highlightSelection(this.#getSelectedElements());
    this.#highlightPhrase([this.phraseElement]);
    this.#highlightHead([this.phraseElements[Number(this.phraseElement.dataset.head) - 1]]);
    caretElement.scrollIntoView({ block: "nearest" });
    const { surface, reading, lemma, pos, subpos, inflection } = this.morpheme;
    const details = [reading, lemma, subpos === "*" ? pos : `${pos} ${subpos}`, inflection];
    setContent(
      getElement("morpheme-details"),
      createElement("span", {}, createElement("b", {}, surface)),
      details.map((detail) => detail && createElement("span", {}, detail)),
    );
  }

  get #caretElement() {
    return this.#findGraphemeElement(this.caretOffset);
  }

  /** @param {number} offset */
  #findGraphemeElement(offset) {
    return this.#graphemeElements.findLast((element) => getOffset(element) <= offset) ?? this.#graphemeElements[0];
  }

  #getSelectedElements() {
    if (this.anchorOffset === null) return [];
    const firstOffset = Math.min(this.caretOffset, this.anchorOffset);
    const lastOffset = Math.max(this.caretOffset, this.anchorOffset);
    return this.#graphemeElements.filter(
      (element) => firstOffset <= getOffset(element) && getOffset(element) <= lastOffset,
    );
  }
}

/** @param {HTMLElement} element A grapheme, or an element that contains graphemes. */
export const getOffset = (element) =>
  Number((element.querySelector("[data-offset]") ?? element).getAttribute("data-offset"));

/** @param {HTMLElement} phraseElement */
export function getPhraseSurface(phraseElement) {
  const surfaces = findElements(phraseElement, ".morpheme").map((element) => element.dataset.surface);
  return surfaces.join("");
}
