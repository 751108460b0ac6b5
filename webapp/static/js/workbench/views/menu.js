// A menu dialog whose items have hint labels, so that selecting a relation type or an exophor needs no IME.

import { createElement, getDialog, getElement, setContent } from "../dom.js";
import { createLabelReader, LABELS } from "../hint-labels.js";
import { getKeyName, hasModifier } from "../keys.js";

const dialog = getDialog("menu");

/**
 * @template {MenuItem} Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item, shiftKey: boolean) => void} onSelect
 */
export function showMenu(title, items, onSelect) {
  /**
   * @param {Item} item
   * @param {MouseEvent | KeyboardEvent} event
   */
  function selectItem(item, event) {
    dialog.close();
    onSelect(item, event.shiftKey);
  }

  const buttons = items.map((item, index) => {
    const button = createElement(
      "button",
      { "aria-current": item.isCurrent },
      createElement("kbd", {}, LABELS[index]),
      createElement("span", { lang: "ja" }, item.text),
      item.note && createElement("small", {}, item.note),
    );
    button.onclick = (event) => selectItem(item, event);
    return button;
  });
  const buttonsByGroup = Map.groupBy(buttons, (_, index) => items[index].group);
  const groups = [...buttonsByGroup.values()].map((groupButtons) => createElement("div", {}, groupButtons));
  getElement("menu-title").textContent = title;
  setContent(getElement("menu-items"), groups);

  const readLabel = createLabelReader(
    new Map(buttons.slice(0, LABELS.length).map((button, index) => [LABELS[index], button])),
  );
  dialog.onkeydown = (event) => {
    const key = getKeyName(event);
    if (!dialog.open || hasModifier(event) || key.length > 1) return;
    event.preventDefault();
    const label = !event.repeat && readLabel(key);
    if (label) selectItem(items[LABELS.indexOf(label)], event);
  };
  dialog.showModal();
}

/**
 * Show a menu. Resolves with the selected item, or with null if the menu is cancelled.
 * @template {MenuItem} Item
 * @param {string} title
 * @param {Item[]} items
 * @returns {Promise<Item | null>}
 */
export function selectMenuItem(title, items) {
  return new Promise((resolve) => {
    showMenu(title, items, resolve);
    dialog.onclose = () => {
      // The previous menu's close event may be dispatched after this menu has opened.
      if (!dialog.open) resolve(null);
    };
  });
}
