// The save indicator, and the dialog in which the user resolves a write that the server has rejected.

import { requireValue } from "../assert.js";
import { urls } from "../config.js";
import { hasDifferentValues, listConflicts, resolveConflicts } from "../conflicts.js";
import { createElement, delegateClick, getData, getDialog, getElement, setContent, showVariant } from "../dom.js";
import { formatTargets } from "../targets.js";

/** @import {ConflictVersions} from "../conflicts.js" */
/** @import {DocumentCache} from "../document-cache.js" */
/** @import {EditorStore} from "../editor-store.js" */
/** @import {Outbox, Rejection} from "../outbox.js" */

const LOCK_EXEMPT_KINDS = ["comment", "release"];
/** @type {Record<string, (changeCount: string) => string>} By the indicator's `data-state`. */
const STATUS_FORMATTERS = {
  saved: () => gettext("Saved"),
  saving: () => gettext("Saving…"),
  offline: (changeCount) => interpolate(gettext("No connection: %s kept here"), [changeCount]),
  fragile: (changeCount) => interpolate(gettext("Not saved: %s. Keep this tab open"), [changeCount]),
  "signed-out": (changeCount) => interpolate(gettext("Log in again to save %s"), [changeCount]),
  refused: () => gettext("Not saved: decide"),
};

/**
 * @param {EditorStore} store
 * @param {Outbox} outbox
 * @param {DocumentCache} cache
 */
export function mountSaveStatus(store, outbox, cache) {
  const indicator = getElement("save-status");
  const dialog = getDialog("rejection");
  /** @type {string | null} The idempotency key of the write that the dialog was last opened for. */
  let displayedWriteKey = null;

  function updateIndicator() {
    const { rejection, size } = outbox;
    if (displayedWriteKey && !rejection) {
      // Another tab has resolved the rejection. Only the server has the result, and only once the outbox is empty.
      if (size) dialog.close();
      else location.reload();
    }
    if (rejection?.conflicts && !listConflicts(outbox, rejection).some(hasDifferentValues)) {
      return resolveRejection("theirs");
    }
    const state = rejection ? "refused" : getSaveState(outbox, size);
    const text = STATUS_FORMATTERS[state](interpolate(ngettext("%s change", "%s changes", size), [size]));
    if (indicator.textContent !== text) {
      indicator.dataset.state = state;
      indicator.textContent = text;
    }
    if (rejection && rejection.write.key !== displayedWriteKey) showRejectionDialog(rejection);
  }

  /** @param {Rejection} rejection */
  function showRejectionDialog(rejection) {
    const { write, conflicts, error, code } = rejection;
    displayedWriteKey = write.key;
    showVariant(dialog, "code", code);
    getElement("conflict").hidden = !conflicts;
    getElement("write-error").hidden = Boolean(conflicts);
    const rows = listConflicts(outbox, rejection)
      .filter(hasDifferentValues)
      .map((conflict) => renderConflictRow(write, conflict));
    setContent(requireValue(dialog.querySelector("tbody"), "the conflict table"), rows);
    getElement("rejected-write").textContent = describeWrite(write);
    getElement("write-error-message").textContent = error ?? "";
    dialog.showModal();
    // Move the DOM focus off the first button, which an Enter meant for the grid would press.
    dialog.focus();
  }

  /** @param {string} choice The `data-resolution` value of a button in the dialog. */
  function resolveRejection(choice) {
    const rejection = requireValue(outbox.rejection, "the rejected write");
    const rejectedWrite = rejection.write;
    displayedWriteKey = null;
    dialog.close();
    // The rejected write is handled last, because other tabs resume sending as soon as its rejection is cleared.
    const blockedWrites = outbox.writes
      .filter((write) => write.document === rejectedWrite.document && !LOCK_EXEMPT_KINDS.includes(write.kind))
      .reverse();
    switch (choice) {
      case "discard":
      case "discardAll":
        for (const write of choice === "discard" ? [rejectedWrite] : blockedWrites) outbox.removeWrite(write);
        // The document model still includes the discarded writes.
        return location.reload();
      case "retry":
        outbox.requeueWrite(rejectedWrite);
        break;
      case "confirm":
        outbox.requeueWrite({ ...rejectedWrite, discardProposals: true });
        break;
      case "unlock":
        for (const write of blockedWrites) outbox.requeueWrite({ ...write, unlock: true });
        if (store.model?.id === rejectedWrite.document) store.unlockDocument();
        break;
      default:
        applyConflictChoice(rejection, choice === "mine");
    }
    setTimeout(() => outbox.flush());
  }

  /**
   * @param {Rejection} rejection
   * @param {boolean} keepLocal
   */
  function applyConflictChoice(rejection, keepLocal) {
    const model = cache.getDocument(rejection.write.document);
    resolveConflicts(outbox, rejection, keepLocal, model);
    if (model !== store.model) return;
    const phrases = rejection.conflicts?.map(({ phrase }) => phrase) ?? [];
    store.emit("rows", phrases);
    store.refreshFocus();
  }

  outbox.on("change", updateIndicator);
  delegateClick(dialog, "[data-resolution]", (button) => resolveRejection(getData(button, "resolution")));
  indicator.addEventListener("click", () => {
    if (outbox.rejection) showRejectionDialog(outbox.rejection);
    else if (outbox.connectionError === "signed-out") window.open(urls.login);
    else outbox.flush();
  });
  addEventListener("beforeunload", (event) => {
    if (!outbox.isDurable) event.preventDefault();
  });
  updateIndicator();
}

/**
 * @param {Outbox} outbox
 * @param {number} writeCount
 */
function getSaveState({ connectionError, isDurable }, writeCount) {
  if (!writeCount) return "saved";
  if (connectionError === "offline" && !isDurable) return "fragile";
  return connectionError ?? "saving";
}

/** @param {Target[] | null} targets */
const formatValue = (targets) => (targets ? formatTargets(targets) : gettext("unjudged"));

/**
 * @param {Write} write
 * @param {ConflictVersions} conflict
 */
function renderConflictRow(write, { phrase, relation, targets, localTargets }) {
  const label = write.changes?.find((change) => change.phrase === phrase)?.label;
  return createElement(
    "tr",
    {},
    createElement("td", {}, `${label} ${relation} `, createElement("small.muted", {}, write.name)),
    createElement("td", {}, formatValue(targets)),
    createElement("td", {}, formatValue(localTargets)),
  );
}

/** @param {Write} write */
function describeWrite(write) {
  const changes = write.changes?.map((change) => `${change.label} ${change.relation}: ${formatValue(change.targets)}`);
  /** @type {Record<string, string>} */
  const labelByKind = { finish: gettext("Finishing"), reopen: gettext("Opening again"), release: gettext("Moving on") };
  const description = changes?.join(", ") ?? write.text ?? write.reason ?? labelByKind[write.kind] ?? gettext("Undo");
  return `${write.name} — ${description}`;
}
