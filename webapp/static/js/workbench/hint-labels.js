// Keyboard hint labels: a letter for each of the first 26 choices, and a digit and a letter for the rest.

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
export const SINGLE_KEY_LABEL_COUNT = LETTERS.length;
export const LABELS = ["", ..."1234567890"].flatMap((digit) => LETTERS.map((letter) => digit + letter));

/**
 * Return a function that consumes one key, and returns the label that the key completes, or null.
 * @param {Map<string, HTMLElement>} elementByLabel Elements whose label no longer matches are dimmed.
 * @returns {(key: string) => string | null}
 */
export function createLabelReader(elementByLabel) {
  let prefix = "";
  return (key) => {
    const typedLabel = prefix + key;
    prefix = /^\d$/.test(key) ? key : "";
    for (const [label, element] of elementByLabel) element.classList.toggle("unmatched", !label.startsWith(prefix));
    return elementByLabel.has(typedLabel) ? typedLabel : null;
  };
}
