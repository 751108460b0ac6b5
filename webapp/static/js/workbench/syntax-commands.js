// The syntax editor's commands, by the names in webapp/workbench/keymap.py.

import { config, urls } from "./config.js";
import { getData } from "./dom.js";
import { requestJson } from "./http.js";
import { getNoStepMessage, peekStep } from "./undo-history.js";
import { selectMenuItem } from "./views/menu.js";
import { promptForText } from "./views/prompt.js";
import { getOffset, getPhraseSurface } from "./views/sentence.js";

/** @import {EditorStore} from "./editor-store.js" */
/** @import {JsonResponse} from "./http.js" */
/** @import {DocumentNavigator} from "./navigator.js" */
/** @import {SyntaxClient} from "./syntax-client.js" */
/** @import {SentenceView} from "./views/sentence.js" */

const DEPENDENCY_TYPES = {
  D: gettext("ordinary"),
  P: gettext("coordination"),
  A: gettext("apposition"),
  I: gettext("partial coordination"),
};

/**
 * @param {object} dependencies
 * @param {SentenceView} dependencies.sentence
 * @param {EditorStore} dependencies.store
 * @param {SyntaxClient} dependencies.syntaxClient
 * @param {DocumentNavigator} dependencies.documentNavigator
 * @param {(task: () => unknown) => void} dependencies.enqueueTask
 * @returns {Record<string, () => unknown>}
 */
export function createSyntaxCommands({ sentence, store, syntaxClient, documentNavigator, enqueueTask }) {
  const { levels, categories, partsOfSpeech } = config.syntax;

  /** @param {string} kind */
  function editAtCaret(kind, value = "", toOffset = 0) {
    return syntaxClient.applyEdit({ kind, at: sentence.caretOffset, to: toOffset, value });
  }

  /** @param {number} offset */
  function moveCaret(offset) {
    return sentence.containsOffset(offset) ? sentence.moveCaret(offset) : syntaxClient.fetchSentence(offset);
  }

  /** @param {number} offset */
  function extendSelection(offset) {
    if (sentence.containsOffset(offset)) sentence.moveCaret(offset, true);
  }

  /**
   * @param {string} kind
   * @param {string} title
   * @param {(MenuItem & {value?: string, toOffset?: number})[]} items `value` defaults to `text`.
   */
  async function editFromMenu(kind, title, items) {
    const item = await selectMenuItem(title, items);
    if (item) enqueueTask(() => editAtCaret(kind, item.value ?? item.text, item.toOffset));
  }

  /**
   * @param {"lemma" | "reading"} kind
   * @param {string} title
   */
  function editFromPrompt(kind, title) {
    promptForText(title, sentence.morpheme[kind], (value) => enqueueTask(() => editAtCaret(kind, value)));
  }

  /**
   * Replay only this document's syntax edits. The effect of other steps would be hidden behind the dialog.
   * @param {ReplayDirection} direction
   */
  function replayEdit(direction) {
    const step = peekStep(direction);
    if (step?.syntaxEdit && step.position.documentId === store.model?.id)
      return documentNavigator.replayStep(direction);
    syntaxClient.emit("error", getNoStepMessage(direction));
  }

  async function showConjugationMenu() {
    const { surface, pos, subpos } = sentence.morpheme;
    /** @type {JsonResponse<{choices: MenuItem[]}>} */
    const { body } = await requestJson(`${urls.conjugations}?${new URLSearchParams({ surface, pos, subpos })}`);
    if (body?.choices.length) editFromMenu("conjugation", gettext("Conjugation"), body.choices);
    else syntaxClient.emit("error", gettext("A word of this part of speech has no conjugation."));
  }

  return {
    left: () => moveCaret(sentence.findAdjacentOffset(-1, "grapheme")),
    right: () => moveCaret(sentence.findAdjacentOffset(1, "grapheme")),
    previous: () => moveCaret(sentence.findAdjacentOffset(-1, "phrase")),
    next: () => moveCaret(sentence.findAdjacentOffset(1, "phrase")),
    select: () => extendSelection(sentence.findAdjacentOffset(1, "grapheme")),
    unselect: () => extendSelection(sentence.findAdjacentOffset(-1, "grapheme")),
    ...Object.fromEntries(levels.map((level) => [level, () => editAtCaret("boundary", level)])),
    checked: () => editAtCaret("checked"),
    undo: () => replayEdit("undo"),
    redo: () => replayEdit("redo"),

    lemma: () => editFromPrompt("lemma", gettext("Lemma")),
    reading: () => editFromPrompt("reading", gettext("Reading")),
    pos() {
      const current = sentence.morpheme;
      const items = Object.entries(partsOfSpeech).flatMap(([pos, subcategories]) => {
        if (!subcategories.length) return [{ text: pos, isCurrent: pos === current.pos && current.subpos === "*" }];
        return subcategories.map((subpos) => {
          const isCurrent = pos === current.pos && subpos === current.subpos;
          return { text: subpos, value: `${pos} ${subpos}`, group: pos, isCurrent };
        });
      });
      editFromMenu("pos", gettext("Part of speech"), items);
    },
    conjugation: () => enqueueTask(showConjugationMenu),
    entity() {
      const toOffset = sentence.anchorOffset ?? sentence.caretOffset;
      const items = [...categories.map((text) => ({ text, toOffset })), { text: gettext("None"), value: "", toOffset }];
      editFromMenu("entity", gettext("Named entity"), items);
    },
    head() {
      const { phraseElement, phraseElements } = sentence;
      const items = phraseElements.slice(phraseElements.indexOf(phraseElement) + 1).map((element) => {
        return {
          text: getPhraseSurface(element),
          note: getData(element, "number"),
          value: "",
          toOffset: getOffset(element),
        };
      });
      const title = interpolate(gettext("What does %s depend on?"), [getPhraseSurface(phraseElement)]);
      if (items.length) editFromMenu("head", title, items);
      else syntaxClient.emit("error", gettext("The last phrase of a sentence depends on nothing."));
    },
    dependency() {
      const items = Object.entries(DEPENDENCY_TYPES).map(([text, note]) => ({ text, note }));
      editFromMenu("dependency", gettext("Type of dependency"), items);
    },
  };
}
