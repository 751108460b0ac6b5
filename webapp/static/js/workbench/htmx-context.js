// The hidden form that adds the current document and phrase to htmx requests.

import { getElement } from "./dom.js";

/** @typedef {"document" | "phrase"} FieldName */

const form = /** @type {HTMLFormElement} */ (getElement("request-context"));

/** @param {FieldName} name */
export const getContextField = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * Cancel the requests of `element` while one of the fields is empty, and ignore a response if one has changed since.
 * @param {HTMLElement} element
 * @param {FieldName[]} fieldNames
 */
export function bindToContext(element, fieldNames) {
  element.addEventListener("htmx:confirm", (event) => {
    if (fieldNames.some((name) => !getContextField(name).value)) event.preventDefault();
  });
  element.addEventListener("htmx:beforeSwap", (event) => {
    const { parameters } = event.detail.requestConfig;
    if (fieldNames.some((name) => parameters[name] !== getContextField(name).value)) event.preventDefault();
  });
}

/** @param {HTMLElement} element An element with `hx-trigger="refresh"`. */
export const refreshFragment = (element) => htmx.trigger(element, "refresh");

/**
 * Clear `element` and request its content again.
 * @param {HTMLElement} element
 */
export function resetFragment(element) {
  element.replaceChildren();
  refreshFragment(element);
}
