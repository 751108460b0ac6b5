// The commands that fill the focused slot or edit its selected target.

import { requireValue } from "./assert.js";
import { terms } from "./config.js";
import { showToast } from "./dom.js";
import { createEntityCandidate, createNewEntityCandidate, getNextEntityName } from "./entities.js";
import {
  createExophor,
  createLink,
  getNextMode,
  parseUnspecified,
  removeTarget,
  toggleTarget,
  updateTarget,
} from "./targets.js";
import { showMenu } from "./views/menu.js";
import { promptForText } from "./views/prompt.js";

/** @import {EditorStore} from "./editor-store.js" */
/** @import {PhrasePicker} from "./views/phrase-picker.js" */

/**
 * @param {EditorStore} store
 * @param {PhrasePicker} picker
 * @returns {Record<string, Command>}
 */
export function createTargetCommands(store, picker) {
  /**
   * @param {string} name
   * @returns {Command}
   */
  function createExophorCommand(name) {
    return ({ add }) => applyTarget(store, createExophor(name), add);
  }

  /** @param {CommandOptions} options */
  function linkPhrase({ phrase, add }) {
    const index = requireValue(phrase, "options.phrase");
    applyTarget(store, createLink(index, store.requireModel().phrases[index].text), add);
  }

  return {
    ...createEditingCommands(store),
    candidate({ number = 0, add }) {
      const candidate = store.candidates[number - 1];
      if (!candidate) return;
      if (candidate.side && !add) store.setTargets(candidate.side.targets);
      else if (candidate.target) applyTarget(store, { ...candidate.target, mode: "" }, add);
      else store.setTargets([]);
    },
    link: linkPhrase,
    pick: ({ add }) => picker.startPicking((phrase, shiftKey) => linkPhrase({ phrase, add: add || shiftKey })),
    author: createExophorCommand(terms.author),
    reader: createExophorCommand(terms.reader),
    someone: createExophorCommand(terms.unspecified[0]),
    something: createExophorCommand(terms.unspecified[1]),
    situation: createExophorCommand(terms.unspecified[2]),
    exophor: ({ add }) => showExophorMenu(store, add),
    empty: () => store.setTargets([]),
    repeat({ add }) {
      const { phrase, relation } = store.requireFocus();
      const [recentTargets] = store.requireModel().getRecentValues(phrase, relation);
      if (!recentTargets) showToast(gettext("This case has had no value yet."));
      else if (add) applyTarget(store, { ...recentTargets[0], mode: "" }, add);
      else store.setTargets(recentTargets);
    },
  };
}

/**
 * @param {EditorStore} store
 * @returns {Record<string, Command>}
 */
function createEditingCommands(store) {
  /**
   * @param {(selectedTarget: Target, options: CommandOptions) => void} command Runs only if the slot has targets.
   * @returns {Command}
   */
  function requireTarget(command) {
    return (options) => {
      if (store.targets.length) command(store.targets[store.selectedTargetIndex], options);
      else showToast(gettext("The slot is empty."));
    };
  }

  /** @param {Partial<Target>} fields */
  function updateSelectedTarget(fields) {
    store.setTargets(updateTarget(store.targets, store.selectedTargetIndex, fields), store.selectedTargetIndex);
  }

  return {
    nextTarget: requireTarget((_, { number }) => {
      store.selectTarget(number ? number - 1 : (store.selectedTargetIndex + 1) % store.targets.length);
    }),
    mode: requireTarget(({ mode }) => {
      if (store.selectedTargetIndex > 0) updateSelectedTarget({ mode: getNextMode(mode) });
      else if (mode) updateSelectedTarget({ mode: "" });
      else showToast(gettext("A mode joins a further target. Add one with Shift."));
    }),
    approximate: requireTarget(({ approximate }) => updateSelectedTarget({ approximate: !approximate })),
    optional: requireTarget(({ approximate }) =>
      applyTarget(store, { ...createExophor(terms.optional), approximate }, true),
    ),
    number: requireTarget((target) => {
      const entity = parseUnspecified(target);
      if (entity) updateSelectedTarget({ text: getNextEntityName(getOtherEntities(store), entity) });
      else showToast(gettext("Only 不特定 takes a number."));
    }),
    reword: requireTarget((target) => {
      const defaultText = target.phrase === null ? target.text : store.requireModel().phrases[target.phrase].text;
      promptForText(gettext("Target string"), target.text, (text) =>
        updateSelectedTarget({ text: text || defaultText }),
      );
    }),
    remove: requireTarget((_, { number }) => {
      store.setTargets(removeTarget(store.targets, number ? number - 1 : store.selectedTargetIndex));
    }),
  };
}

/**
 * Replace the focused slot's value with `target` or, if `add` is true, toggle `target` in it.
 * @param {EditorStore} store
 * @param {Target} target
 * @param {boolean} [add]
 */
function applyTarget(store, target, add) {
  store.setTargets(add ? toggleTarget(store.targets, target) : [target]);
}

/** @param {EditorStore} store */
function getOtherEntities(store) {
  const { phrase, relation } = store.requireFocus();
  return store.requireModel().getEntitiesOutsideSlot(phrase, relation);
}

/**
 * @param {EditorStore} store
 * @param {boolean} [add]
 */
function showExophorMenu(store, add) {
  const entities = getOtherEntities(store);
  /**
   * @param {string} group
   * @param {{target: Target, note?: string}} candidate
   */
  const createItem = (group, candidate) => ({ ...candidate, text: candidate.target.text, group });
  const items = [
    ...terms.exophors.map((name) => createItem("standard", { target: createExophor(name) })),
    { target: null, text: gettext("Free text…"), group: "standard" },
    ...terms.unspecified.map((kind) => createItem("new", createNewEntityCandidate(entities, kind))),
    ...entities.map((entity) => createItem("used", createEntityCandidate(store.requireModel(), entity))),
  ];
  showMenu(gettext("Exophor"), items, ({ target }, shiftKey) => {
    if (target) return applyTarget(store, target, add || shiftKey);
    promptForText(gettext("Exophor"), "", (text) => {
      if (text) applyTarget(store, createExophor(text), add || shiftKey);
    });
  });
}
