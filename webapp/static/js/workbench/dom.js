// DOM helpers. Strings only ever become text nodes, so user text is never parsed as markup.

import { requireValue } from "./assert.js";

const TOAST_DURATION_MS = 3500;

/** @param {string} id */
export const getElement = (id) => requireValue(document.getElementById(id), `element #${id}`);

/** @param {string} id */
export const getDialog = (id) => /** @type {HTMLDialogElement} */ (getElement(id));

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export const findElements = (parent, selector) => Array.from(parent.querySelectorAll(selector));

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const findClosest = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Return a data attribute that the template guarantees.
 * @param {HTMLElement} element
 * @param {string} name
 */
export const getData = (element, name) => requireValue(element.dataset[name], `attribute data-${name}`);

/**
 * Create an element: `createElement("span.a.b", {title: "…"}, "text", child)`.
 * @param {string} selector The tag name, followed by class names.
 * @param {Record<string, string | number | boolean | null | undefined>} attributes Null, undefined and false are omitted.
 * @param {DomContent[]} children
 */
export function createElement(selector, attributes = {}, ...children) {
  const [tagName, ...classNames] = selector.split(".");
  const element = document.createElement(tagName);
  element.classList.add(...classNames);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  setContent(element, children);
  return element;
}

/**
 * @param {DomContent} content
 * @returns {(Node | string)[]}
 */
function flattenContent(content) {
  if (Array.isArray(content)) return content.flatMap(flattenContent);
  return content ? [content] : [];
}

/**
 * Replace the children of `element`.
 * @param {Element} element
 * @param {DomContent[]} children
 */
export function setContent(element, ...children) {
  element.replaceChildren(...flattenContent(children));
}

/**
 * Show `text` in `element`, or hide the element if there is no text.
 * @param {HTMLElement} element
 * @param {string | undefined} text
 */
export function setOptionalText(element, text) {
  setContent(element, text);
  element.hidden = !text;
}

/**
 * Among the descendants of `parent` that have the data attribute `name`, show only those where it equals `value`.
 * @param {Element} parent
 * @param {string} name
 * @param {string | null | undefined} value
 */
export function showVariant(parent, name, value) {
  for (const element of findElements(parent, `[data-${name}]`)) element.hidden = element.dataset[name] !== value;
}

/**
 * @param {HTMLElement} parent
 * @param {string} selector
 * @param {(element: HTMLElement, event: MouseEvent) => void} listener
 */
export function delegateClick(parent, selector, listener) {
  parent.addEventListener("click", (event) => {
    const element = findClosest(event.target, selector);
    if (element) listener(element, event);
  });
}

/**
 * Return a function that moves `className` to the given elements, without querying the page for the previous ones.
 * @param {string} className
 * @returns {(elements: (Element | undefined)[]) => void}
 */
export function createHighlighter(className) {
  /** @type {Element[]} */
  let highlighted = [];
  return (elements) => {
    for (const element of highlighted) element.classList.remove(className);
    highlighted = elements.filter((element) => element !== undefined);
    for (const element of highlighted) element.classList.add(className);
  };
}

/** @type {number | undefined} */
let toastTimer;

/** @param {string} message */
export function showToast(message) {
  const toast = getElement("toast");
  toast.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_DURATION_MS);
}
