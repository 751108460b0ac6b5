// Behaviour shared by all pages. It loads before the body, so that the dark theme applies before the first paint.

const rootElement = document.documentElement;
const storedTheme = localStorage.getItem("theme");
if (storedTheme) rootElement.dataset.theme = storedTheme;

/** @param {Event} event */
function toggleTheme({ target }) {
  if (!(target instanceof Element) || !target.closest("[data-switch-theme]")) return;
  const { theme } = rootElement.dataset;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  rootElement.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", rootElement.dataset.theme);
}

/** @param {Event} event */
function closeOtherMenus({ target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    menu.toggleAttribute("open", target instanceof Node && menu.contains(target));
  }
}

/** @param {Event} event */
async function copyField({ target }) {
  if (!(target instanceof HTMLElement) || !target.dataset.copy) return;
  const field = document.getElementById(target.dataset.copy);
  if (!(field instanceof HTMLInputElement)) return;
  field.select();
  // navigator.clipboard is undefined over plain HTTP.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else if (!document.execCommand("copy")) return;
  target.textContent = target.dataset.copied ?? "";
}

/** @param {Event} event */
function toggleAllCheckboxes({ target }) {
  if (!(target instanceof HTMLInputElement) || !target.dataset.ticksAll) return;
  for (const checkbox of document.getElementsByName(target.dataset.ticksAll)) {
    if (checkbox instanceof HTMLInputElement) checkbox.checked = target.checked;
  }
}

/**
 * Fill in the form's time zone field, and request confirmation if the form has `data-confirm`.
 * @param {SubmitEvent} event
 */
function prepareSubmission(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const timeZoneField = form.elements.namedItem("zone");
  if (timeZoneField instanceof HTMLInputElement) timeZoneField.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
}

/**
 * Format timestamps in the user's time zone, which the server does not know.
 * @param {Event} event
 */
function localizeTimestamps({ target }) {
  for (const element of /** @type {Element} */ (target).querySelectorAll("time")) {
    if (!element.dateTime) continue;
    const date = new Date(element.dateTime);
    element.textContent = date.toLocaleString(rootElement.lang, { dateStyle: "medium", timeStyle: "short" });
  }
}

function markCurrentPageLink() {
  for (const link of document.querySelectorAll(".top nav a")) {
    if (link instanceof HTMLAnchorElement && link.pathname === location.pathname)
      link.setAttribute("aria-current", "page");
  }
}

document.addEventListener("click", toggleTheme);
document.addEventListener("click", closeOtherMenus);
document.addEventListener("click", copyField);
document.addEventListener("change", toggleAllCheckboxes);
document.addEventListener("submit", prepareSubmission);
document.addEventListener("htmx:load", localizeTimestamps);
document.addEventListener("DOMContentLoaded", markCurrentPageLink);
