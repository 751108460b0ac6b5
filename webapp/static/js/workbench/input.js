// Translates keyboard and mouse events into commands.

import { config } from "./config.js";
import { delegateClick, findClosest, getData, getElement } from "./dom.js";
import { getKeyName, hasModifier } from "./keys.js";
import { findDocumentEndCommand } from "./views/document-end.js";

/** @import {EditorStore} from "./editor-store.js" */
/** @import {PhrasePicker} from "./views/phrase-picker.js" */
/** @typedef {(name: string, options: CommandOptions) => void} CommandRunner */

const REPEATABLE_COMMANDS = ["up", "down", "left", "right"];

/**
 * @param {EditorStore} store
 * @param {PhrasePicker} picker
 * @param {CommandRunner} runCommand
 */
export function bindKeyboard(store, picker, runCommand) {
  const dialogs = [...document.querySelectorAll("dialog")];
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || dialogs.some((dialog) => dialog.open)) return;
    // A dialog that has just closed keeps the DOM focus until the next frame, so its controls do not count.
    const isOnControl = findClosest(event.target, "a, button") && !findClosest(event.target, "dialog");
    const key = getKeyName(event);
    if ((event.ctrlKey || event.metaKey) && key === "z" && !picker.isActive) {
      event.preventDefault();
      return runCommand(event.shiftKey ? "redo" : "undo", {});
    }
    if (hasModifier(event) || (key === "Enter" && isOnControl)) return;
    if (picker.isActive) return picker.handleKey(key, event);
    const shiftedCommand = event.shiftKey && config.keys[key === "/" ? "?" : key.toUpperCase()];
    const documentEndCommand = findDocumentEndCommand(store, (event.shiftKey ? "Shift+" : "") + key);
    const command = documentEndCommand || shiftedCommand || config.keys[key];
    if (!command) return;
    event.preventDefault();
    if (event.repeat && !REPEATABLE_COMMANDS.includes(command)) return;
    runCommand(command, { add: event.shiftKey, number: Number(key) });
  });
}

/**
 * @param {EditorStore} store
 * @param {PhrasePicker} picker
 * @param {CommandRunner} runCommand
 */
export function bindMouse(store, picker, runCommand) {
  const workbench = getElement("workbench");
  const text = getElement("text");
  const hasTextSelection = () => getSelection()?.isCollapsed === false;

  // A focused button would consume the next Enter, and a Shift-click would select text.
  workbench.addEventListener("mousedown", (event) => {
    const isShiftClick = event.shiftKey && findClosest(event.target, "#editor");
    if (isShiftClick || findClosest(event.target, "button")) event.preventDefault();
  });
  // A link or a pane that kept the DOM focus after a click would show a focus ring at the next key.
  workbench.addEventListener("click", (event) => {
    if (event.detail) findClosest(document.activeElement, "#editor *")?.blur();
  });
  delegateClick(workbench, "[data-command]", (button, event) => {
    button.closest("dialog")?.close();
    picker.stopPicking();
    const add = event.shiftKey || "add" in button.dataset;
    runCommand(getData(button, "command"), { add, number: Number(button.dataset.number) });
  });
  delegateClick(workbench, "[data-goto]", (element) => {
    element.closest("dialog")?.close();
    picker.stopPicking();
    store.setFocus(Number(element.dataset.goto), element.dataset.relation);
  });

  delegateClick(text, "[data-phrase]", (span, event) => {
    const phrase = Number(span.dataset.phrase);
    if (picker.isActive) return picker.pickPhrase(phrase, event.shiftKey);
    if (hasTextSelection()) return;
    if (!store.focus) store.setFocus(phrase);
    else if (phrase !== store.focus.phrase) runCommand("link", { phrase, add: event.shiftKey });
  });
  text.addEventListener("contextmenu", (event) => {
    const span = findClosest(event.target, "[data-phrase]");
    if (!span || hasTextSelection()) return;
    event.preventDefault();
    picker.stopPicking();
    store.setFocus(Number(span.dataset.phrase));
  });
}
