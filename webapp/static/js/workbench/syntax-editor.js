// The syntax editor's dialog. Its key bindings are in webapp/workbench/keymap.py.

import { config } from "./config.js";
import { delegateClick, getData, getDialog, getElement, setContent, setOptionalText, showToast } from "./dom.js";
import { getKeyName, hasModifier } from "./keys.js";
import { createSyntaxCommands } from "./syntax-commands.js";
import { getOffset, SentenceView } from "./views/sentence.js";

/** @import {EditorStore} from "./editor-store.js" */
/** @import {DocumentNavigator} from "./navigator.js" */
/** @import {SyntaxClient} from "./syntax-client.js" */

const REPEATABLE_COMMANDS = ["left", "right", "previous", "next", "select", "unselect"];
// These open a menu or a prompt. They are never queued, because the next key is input for that dialog, not a command.
const INTERACTIVE_COMMANDS = ["pos", "conjugation", "lemma", "reading", "entity", "head", "dependency"];

/**
 * Set up the dialog, and return the function that opens it at the focused phrase.
 * @param {EditorStore} store
 * @param {SyntaxClient} syntaxClient
 * @param {DocumentNavigator} documentNavigator
 */
export function mountSyntaxEditor(store, syntaxClient, documentNavigator) {
  const dialog = getDialog("syntax");
  const errorElement = getElement("syntax-error");
  const sentence = new SentenceView();
  const commands = createSyntaxCommands({ sentence, store, syntaxClient, documentNavigator, enqueueTask });
  let lastTask = Promise.resolve();
  let pendingTaskCount = 0;
  let hasSentence = false;

  /**
   * Run `task` after the earlier tasks, so that keys pressed during a request keep their order.
   * @param {() => unknown} task Skipped if the dialog has closed by then.
   */
  function enqueueTask(task) {
    pendingTaskCount += 1;
    dialog.ariaBusy = "true";
    lastTask = lastTask
      .then(() => dialog.open && task())
      .catch(reportError)
      .then(() => {
        pendingTaskCount -= 1;
        dialog.ariaBusy = String(pendingTaskCount > 0);
      });
  }

  /** @param {string} name */
  function runCommand(name) {
    if (!hasSentence) return;
    errorElement.hidden = true;
    return commands[name]();
  }

  /** @param {string} name */
  function dispatchCommand(name) {
    if (!INTERACTIVE_COMMANDS.includes(name)) enqueueTask(() => runCommand(name));
    else if (!pendingTaskCount) runCommand(name);
  }

  dialog.addEventListener("keydown", (event) => {
    const key = getKeyName(event);
    const shiftedKey = key.length > 1 ? `Shift+${key}` : key.toUpperCase();
    const name = config.syntax.keys[event.shiftKey ? shiftedKey : key];
    if (!dialog.open || hasModifier(event) || !name) return;
    event.preventDefault();
    if (!event.repeat || REPEATABLE_COMMANDS.includes(name)) dispatchCommand(name);
  });
  delegateClick(dialog, "[data-action]", (button) => {
    dialog.focus();
    dispatchCommand(getData(button, "action"));
  });
  delegateClick(dialog, "[data-offset]", (grapheme, event) => sentence.moveCaret(getOffset(grapheme), event.shiftKey));
  // Keys typed right after Esc go to the document, and must not be handled before an edit that renumbers its phrases.
  dialog.addEventListener("cancel", (event) => {
    if (!pendingTaskCount) return;
    event.preventDefault();
    enqueueTask(() => dialog.close());
  });
  syntaxClient.on("sentence", (payload, caretOffset) => sentence.showSentence(payload, caretOffset));
  syntaxClient.on("error", (message) => (dialog.open ? setOptionalText(errorElement, message) : showToast(message)));

  // The dialog opens even if editing is denied. Otherwise the following keys would judge slots on the page.
  return function openSyntaxEditor() {
    const { phrases, syntaxDenialReason } = store.requireModel();
    if (!phrases.length) return;
    const denialReason = syntaxDenialReason || store.denialReason;
    hasSentence = false;
    for (const id of ["sentence", "morpheme-details"]) setContent(getElement(id));
    setOptionalText(errorElement, denialReason);
    dialog.showModal();
    dialog.focus();
    if (denialReason) return;
    const precedingSurfaces = phrases.slice(0, store.focus?.phrase ?? 0).map(({ surface }) => surface);
    // The server counts code points, not UTF-16 units.
    const offset = [...precedingSurfaces.join("")].length;
    enqueueTask(async () => {
      hasSentence = await syntaxClient.fetchSentence(offset);
    });
  };
}
