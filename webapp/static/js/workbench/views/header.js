// The workbench's header, and the placeholder that replaces the editor while no document is open.

import { config, urls } from "../config.js";
import { createElement, getElement, setContent, showVariant } from "../dom.js";

/** @import {DocumentModel} from "../document-model.js" */
/** @import {EditorStore} from "../editor-store.js" */
/** @import {DocumentNavigator} from "../navigator.js" */

/**
 * @param {EditorStore} store
 * @param {DocumentNavigator} documentNavigator
 */
export function mountHeader(store, documentNavigator) {
  const workbench = getElement("workbench");
  const placeholder = getElement("placeholder");
  /** @type {string | number | undefined} */
  let placeholderFingerprint;

  store.on("open", () => {
    const { model } = store;
    getElement("editor").hidden = !model;
    placeholder.hidden = Boolean(model);
    workbench.ariaBusy = String(!model);
    workbench.dataset.document = model?.name ?? "";
    setContent(
      getElement("document-name"),
      model ? createElement("a", { href: model.url }, model.name) : gettext("No document"),
    );
    setContent(getElement("progress"));
    getElement("evaluation").hidden = !model?.isEvaluation;
    showVariant(getElement("document-status"), "status", null);
    for (const element of document.querySelectorAll(".syntax-status"))
      showVariant(element, "syntax", model?.syntaxStatus);
    setContent(getElement("selection-reason"), model && !model.readOnlyReason && config.reasons[model.selectionReason]);
    // Switching the language redirects to the open document.
    const redirectField = /** @type {HTMLInputElement} */ (document.querySelector(".account [name=next]"));
    if (model && !config.fromQueue) redirectField.value = model.url;
  });

  store.on("focus", () => {
    const model = store.requireModel();
    showVariant(getElement("document-status"), "status", getDocumentStatus(model));
    getElement("unfit-reason").textContent = model.unfitReason;
    const judgedRowCount = model.rows.length - model.unjudgedRows.size;
    getElement("progress").textContent = interpolate(gettext("%s of %s judged"), [judgedRowCount, model.rows.length]);
  });

  documentNavigator.on("waiting", ({ html, status }) => {
    workbench.ariaBusy = String(!html);
    // Replacing a form under the pointer loses its click, so skip a response that differs only in its CSRF token.
    const fingerprint = html?.replace(/value="\w+"/, "") ?? status;
    if (fingerprint !== undefined && fingerprint === placeholderFingerprint) return;
    placeholderFingerprint = fingerprint;
    if (html) placeholder.innerHTML = html;
    else setContent(placeholder, createElement("p.muted", {}, renderWaitingMessage(status)));
  });
}

/** @param {DocumentModel} model */
function getDocumentStatus(model) {
  if (model.unfitReason) return "unfit";
  return model.isFinished && !model.suspects.length ? "finished" : "open";
}

/** @param {number | undefined} status The HTTP status of the last request for the next document. */
function renderWaitingMessage(status) {
  if (status === undefined) return gettext("Loading the next document…");
  if (status === 401)
    return createElement("a", { href: urls.login, target: "_blank" }, gettext("Log in again to go on."));
  if (status === 404) return gettext("You are no longer in this project.");
  return gettext("The server does not answer. The next document comes as soon as it does.");
}
