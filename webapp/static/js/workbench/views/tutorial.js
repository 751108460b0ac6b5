// The tutorial in a new user's first document. Each step ends at one of the commands in its `data-until`.

import { config } from "../config.js";
import { findElements, getElement, showVariant } from "../dom.js";

/** @import {EditorStore} from "../editor-store.js" */

const STEP_INDEX_KEY = `tenioha:${config.owner}:guide`;
// Set if the tutorial was shown in a blind document. It then restarts in the first document that has proposals.
const NEEDS_RESTART_KEY = `${STEP_INDEX_KEY}:owed`;

/** @param {EditorStore} store */
export function mountTutorial(store) {
  const tutorial = getElement("tutorial");
  const steps = findElements(tutorial, "[data-until]");
  let stepIndex = Number(localStorage.getItem(STEP_INDEX_KEY) ?? (config.isNewcomer ? 0 : steps.length));

  const isApplicable = () => store.model && !store.model.readOnlyReason && store.model.track !== "adjudication";

  function renderStep() {
    tutorial.hidden = stepIndex >= steps.length || !isApplicable();
    showVariant(steps[0], "start", store.model?.isBlind ? "blank" : "proposed");
    getElement("tutorial-step").textContent = `${stepIndex + 1} / ${steps.length}`;
    for (const [index, step] of steps.entries()) step.hidden = index !== stepIndex;
  }

  /** @param {number} index `steps.length` ends the tutorial. */
  function setStepIndex(index) {
    stepIndex = index;
    localStorage.setItem(STEP_INDEX_KEY, String(index));
    renderStep();
  }

  store.on("open", () => {
    renderStep();
    if (!isApplicable()) return;
    const { isBlind, modelVersion } = store.requireModel();
    if (isBlind && !tutorial.hidden) localStorage.setItem(NEEDS_RESTART_KEY, "yes");
    if (!modelVersion || !localStorage.getItem(NEEDS_RESTART_KEY)) return;
    localStorage.removeItem(NEEDS_RESTART_KEY);
    // Restart after the "command" event that finished the previous document, which would end the tutorial again.
    queueMicrotask(() => setStepIndex(0));
  });
  store.on("command", (commandName) => {
    if ((tutorial.hidden && store.model) || !steps[stepIndex]) return;
    /** @param {number} index */
    const endsStep = (index) => steps[index].dataset.until?.split(" ").includes(commandName);
    // A user who completes a document no longer needs the tutorial, whichever step is shown.
    if (endsStep(steps.length - 1)) setStepIndex(steps.length);
    else if (endsStep(stepIndex)) setStepIndex(stepIndex + 1);
  });
  getElement("tutorial-close").addEventListener("click", () => {
    localStorage.removeItem(NEEDS_RESTART_KEY);
    setStepIndex(steps.length);
  });
  getElement("tutorial-restart").addEventListener("click", () => setStepIndex(0));
}
