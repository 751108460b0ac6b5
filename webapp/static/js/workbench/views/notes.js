// The server-rendered notes: advice, comments, entities and precedents. They highlight related cells and phrases.

import { requireValue } from "../assert.js";
import {
  createHighlighter,
  delegateClick,
  findClosest,
  findElements,
  getData,
  getElement,
  setContent,
  showToast,
} from "../dom.js";
import { bindToContext, getContextField, refreshFragment, resetFragment } from "../htmx-context.js";
import { areTargetsEqual } from "../targets.js";
import { findSlotCell } from "./grid.js";
import { getPhraseSpan } from "./text.js";

/** @import {EditorStore} from "../editor-store.js" */
/** @import {Outbox} from "../outbox.js" */

export class NotesPanel {
  #store;
  #notesElement = getElement("document-notes");
  /** @type {Map<number, HTMLElement[]>} The buttons for each phrase in the list of entities. */
  #mentionsByPhrase = new Map();
  #highlightAdvisedCells = createHighlighter("advised");
  #highlightCoreferents = createHighlighter("coreferent");

  /**
   * @param {EditorStore} store
   * @param {Outbox} outbox
   */
  constructor(store, outbox) {
    this.#store = store;
    const precedentsElement = getElement("precedents");
    const phraseField = getContextField("phrase");
    bindToContext(this.#notesElement, ["document"]);
    bindToContext(precedentsElement, ["document", "phrase"]);

    store.on("open", () => {
      getContextField("document").value = String(store.model?.id ?? "");
      phraseField.value = "";
      this.#mentionsByPhrase.clear();
      resetFragment(this.#notesElement);
      setContent(precedentsElement);
    });
    store.on("focus", () => {
      this.#updateHighlights();
      getElement("precedents-title").hidden = !store.focus;
      const phraseValue = String(store.focus?.phrase ?? "");
      if (phraseField.value === phraseValue) return;
      phraseField.value = phraseValue;
      setContent(getElement("lemma"), store.focusedPhrase?.lemma);
      resetFragment(precedentsElement);
    });
    outbox.on("saved", () => refreshFragment(this.#notesElement));

    this.#notesElement.addEventListener("htmx:afterSwap", () => {
      this.#mentionsByPhrase = Map.groupBy(findElements(this.#notesElement, ".mention"), getMentionPhrase);
      if (store.model) this.#updateHighlights();
    });
    delegateClick(this.#notesElement, ".fix", (button) => this.applyFix(button));
  }

  /** Apply the guideline's fix of `button`, by default the first visible one. */
  applyFix(button = this.#notesElement.querySelector("[data-advice]:not([hidden]) .fix")) {
    const adviceElement = findClosest(button, "[data-advice]");
    if (!adviceElement) return showToast(gettext("The guideline offers no fix now."));
    const { phrase, relation, fixedTargets } = parseAdvice(adviceElement);
    const targets = requireValue(fixedTargets, "the fix of the advice");
    this.#store.performSteps(this.#store.createJudgementStep([{ phrase, relation, targets }]));
    this.#store.refreshFocus();
  }

  #updateHighlights() {
    const model = this.#store.requireModel();
    const advisedCells = findElements(this.#notesElement, "[data-advice]").map((adviceElement) => {
      const { phrase, relation, originalTargets } = parseAdvice(adviceElement);
      // Hide advice about a value that has changed since, because its fix would revert the change.
      adviceElement.hidden = !areTargetsEqual(model.getValue(phrase, relation).targets, originalTargets);
      return adviceElement.hidden ? undefined : findSlotCell(phrase, relation);
    });
    this.#highlightAdvisedCells(advisedCells);

    const { focus } = this.#store;
    const focusedMentions = (focus && this.#mentionsByPhrase.get(focus.phrase)) ?? [];
    const entityElements = focusedMentions.flatMap((mention) => mention.parentElement ?? []);
    const coreferentPhrases = entityElements
      .flatMap((element) => findElements(element, ".mention"))
      .map(getMentionPhrase);
    this.#highlightCoreferents([...entityElements, ...coreferentPhrases.map(getPhraseSpan)]);
  }
}

/** @param {HTMLElement} mention */
const getMentionPhrase = (mention) => Number(mention.dataset.goto);

/** @param {HTMLElement} adviceElement */
function parseAdvice(adviceElement) {
  /** @type {SlotKey & {was: Target[], fix: Target[] | null}} */
  const { phrase, relation, was, fix } = JSON.parse(getData(adviceElement, "advice"));
  return { phrase, relation, originalTargets: was, fixedTargets: fix };
}
