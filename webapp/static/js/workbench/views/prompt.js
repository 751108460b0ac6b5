// The dialog for all text input in the workbench.

import { delegateClick, getDialog, getElement, setOptionalText } from "../dom.js";
import { isComposing } from "../keys.js";

const dialog = getDialog("prompt");
const input = /** @type {HTMLInputElement} */ (getElement("prompt-text"));
/** @type {((text: string) => void) | undefined} */
let saveCallback;

/**
 * @param {string} title
 * @param {string} initialText
 * @param {(text: string) => void} onSave Receives the trimmed text. Not called if the dialog is cancelled.
 * @param {{note?: string, showMemoCodes?: boolean}} options
 */
export function promptForText(title, initialText, onSave, { note, showMemoCodes } = {}) {
  saveCallback = onSave;
  getElement("prompt-title").textContent = title;
  setOptionalText(getElement("prompt-note"), note);
  getElement("memo-codes").hidden = !showMemoCodes;
  input.value = initialText;
  dialog.showModal();
  input.select();
}

function saveText() {
  dialog.close();
  // The server rejects lone surrogates and control characters.
  const text = input.value.toWellFormed().replace(/\p{Cc}/gu, " ");
  saveCallback?.(text.trim());
}

input.addEventListener("keydown", (event) => {
  if (!dialog.open) return;
  // During composition, Enter and Esc belong to the IME.
  if (event.key === "Escape" && isComposing(event)) event.preventDefault();
  if (event.key !== "Enter" || isComposing(event)) return;
  event.preventDefault();
  saveText();
});
getElement("prompt-save").addEventListener("click", saveText);

delegateClick(getElement("memo-codes"), "[data-code]", ({ dataset }) => {
  input.value = `${input.value} ${dataset.code}`.trim();
  input.focus();
});
