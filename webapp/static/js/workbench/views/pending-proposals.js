// The banner for a document that has no proposals yet. They load automatically only if there has been no user input.

import { getDialog, getElement, setContent } from "../dom.js";
import { bindToContext, refreshFragment } from "../htmx-context.js";

/** @import {EditorStore} from "../editor-store.js" */
/** @import {DocumentNavigator} from "../navigator.js" */

const POLL_INTERVAL_MS = 2000;

/**
 * @param {EditorStore} store
 * @param {DocumentNavigator} documentNavigator
 */
export function mountPendingProposals(store, documentNavigator) {
  const banner = getElement("pending-proposals");
  let hasUserInput = false;
  /** @type {number | undefined} */
  let pollTimer;
  bindToContext(banner, ["document"]);

  store.on("open", () => {
    const { model } = store;
    clearInterval(pollTimer);
    setContent(banner);
    banner.hidden = !model || Boolean(model.modelVersion) || model.isFinished || model.isBlind;
    if (banner.hidden) return;
    pollTimer = setInterval(() => refreshFragment(banner), POLL_INTERVAL_MS);
    refreshFragment(banner);
    hasUserInput = false;
  });

  function recordUserInput() {
    // Input in the syntax editor does not count, because its edits are the reason for the new proposals.
    if (!getDialog("syntax").open) hasUserInput = true;
  }
  // In the capture phase, so that the key that opens a document is recorded before "open" resets the flag.
  for (const eventName of ["keydown", "mousedown"]) addEventListener(eventName, recordUserInput, { capture: true });

  banner.addEventListener("htmx:afterSwap", () => {
    const areProposalsReady = banner.querySelector("[data-command]") !== null;
    if (!areProposalsReady) return;
    clearInterval(pollTimer);
    if (!hasUserInput) documentNavigator.reloadDocument({ keepFocus: store.requireModel().syntaxRevision > 0 });
  });
}
