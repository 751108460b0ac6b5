// The commands that keys and buttons run, by the names in webapp/workbench/keymap.py and in `data-command` attributes.

import { urls } from "./config.js";
import { getDialog, showToast } from "./dom.js";
import { createSlotCommands } from "./slot-commands.js";
import { recordStep } from "./undo-history.js";
import { showDiscardDialog } from "./views/document-end.js";
import { promptForText } from "./views/prompt.js";

/** @import {EditorStore} from "./editor-store.js" */
/** @import {DocumentNavigator} from "./navigator.js" */
/** @import {NotesPanel} from "./views/notes.js" */
/** @import {PhrasePicker} from "./views/phrase-picker.js" */

/**
 * @typedef {object} CommandDependencies
 * @property {EditorStore} store
 * @property {DocumentNavigator} documentNavigator
 * @property {PhrasePicker} picker
 * @property {NotesPanel} notesPanel
 * @property {() => void} openSyntaxEditor
 */

/**
 * Return a function that runs a command by name. It ignores a command that needs a document or a slot if there is none.
 * @param {CommandDependencies} dependencies
 * @returns {(name: string, options: CommandOptions) => void}
 */
export function createCommandRunner(dependencies) {
  const { store, documentNavigator, picker } = dependencies;
  /** @type {Record<string, Command>} */
  const globalCommands = {
    undo: () => documentNavigator.replayStep("undo"),
    redo: () => documentNavigator.replayStep("redo"),
    help: () => getDialog("help").showModal(),
  };
  const documentCommands = createDocumentCommands(dependencies);
  const slotCommands = createSlotCommands(store, picker);
  return (name, options) => {
    const command =
      globalCommands[name] || (store.model && documentCommands[name]) || (store.focus && slotCommands[name]);
    if (!command) return;
    command(options);
    store.emit("command", name);
  };
}

/**
 * @param {CommandDependencies} dependencies
 * @returns {Record<string, Command>}
 */
function createDocumentCommands({ store, documentNavigator, picker, notesPanel, openSyntaxEditor }) {
  /**
   * @param {"finish" | "reopen"} kind
   * @returns {WriteStep}
   */
  function createCompletionStep(kind, discardProposals = false) {
    const { layers, modelVersion } = store.requireModel();
    return {
      redo: [{ kind, layers: layers.project, model: modelVersion, discardProposals }],
      undo: [{ kind: `undo-${kind}`, finished: layers.finished }],
    };
  }

  /** Open the next document or, after a practice document, its results page. */
  async function leaveDocument() {
    const { practiceResultsUrl } = store.requireModel();
    if (!practiceResultsUrl) return documentNavigator.openNextDocument();
    store.setFocus(null);
    if (await store.flushWrites()) documentNavigator.leaveWorkbench(practiceResultsUrl);
  }

  /** @param {WriteStep[]} steps */
  function performAndLeave(...steps) {
    if (store.performSteps(...steps)) leaveDocument();
  }

  /** @param {number} rowOffset */
  function moveFocusVertically(rowOffset) {
    const model = store.requireModel();
    const { focus } = store;
    const rowIndex = (focus ? model.findRowIndex(focus.phrase) : model.rows.length) + rowOffset;
    const relation = focus && model.columns.includes(focus.relation) ? focus.relation : null;
    if (rowIndex >= 0) store.setFocus(model.rows[rowIndex] ?? null, relation);
  }

  function acceptAllProposals() {
    const model = store.requireModel();
    // One write per row, because the size of a request is limited and that of a document is not.
    const rowSteps = [...model.unjudgedRows].map((phrase) => {
      const relations = model.getUnjudgedRelations(phrase);
      return store.createJudgementStep(
        relations.map((relation) => ({ phrase, relation, targets: model.getValue(phrase, relation).targets })),
      );
    });
    performAndLeave(...rowSteps, createCompletionStep("finish"));
  }

  function promptForUnfitReason() {
    const { unfitReason: previousReason, unfitDenialReason } = store.requireModel();
    const denialReason = store.isLocked ? store.denialReason : unfitDenialReason;
    if (denialReason) return showToast(denialReason);
    const title = gettext("Why is this document unfit? With no reason, it is not flagged.");
    promptForText(title, previousReason, (reason) => {
      if (reason === previousReason) return;
      store.commitSteps({ redo: [{ kind: "unfit", reason }], undo: [{ kind: "unfit", reason: previousReason }] });
      if (!reason) return store.emit("focus");
      showToast(gettext("Flagged as unfit."));
      documentNavigator.openNextDocument();
    });
  }

  return {
    down: () => moveFocusVertically(1),
    up: () => moveFocusVertically(-1),
    goTo: () => picker.startPicking((phrase) => store.setFocus(phrase)),
    fix: () => notesPanel.applyFix(),
    search() {
      const lemma = store.focusedPhrase?.lemma;
      window.open(lemma ? `${urls.search}?lemma=${encodeURIComponent(lemma)}` : urls.search);
    },
    loadProposals: () => documentNavigator.reloadDocument({ keepFocus: true }),
    unlock: () => store.unlockDocument(),
    syntax: openSyntaxEditor,

    end() {
      store.visitsTaskRowsOnly = false;
      store.setFocus(null);
    },
    resume() {
      store.visitsTaskRowsOnly = false;
      store.advanceFocus(-1);
    },
    finish: () => performAndLeave(createCompletionStep("finish")),
    askToDiscard() {
      if (store.denialReason) showToast(store.denialReason);
      else showDiscardDialog(store.requireModel());
    },
    discardAndFinish: () => performAndLeave(createCompletionStep("finish", true)),
    acceptAll: acceptAllProposals,
    reopen() {
      if (store.performSteps(createCompletionStep("reopen"))) store.advanceFocus(-1);
    },
    next: leaveDocument,
    skip() {
      // An empty step, so that undo returns to the skipped document.
      recordStep({ position: store.position, undo: [], redo: [] });
      documentNavigator.openNextDocument();
    },
    unfit: promptForUnfitReason,
  };
}
