// Banners that give the reason that a document is read-only or locked, or list its unfinished layers.

import { config } from "../config.js";
import { getElement, setOptionalText } from "../dom.js";

/** @import {EditorStore} from "../editor-store.js" */

/** @param {EditorStore} store */
export function mountBanners(store) {
  function updateBanners() {
    const { model } = store;
    const isLocked = model && store.isLocked;
    getElement("lock-banner").hidden = !isLocked;
    if (isLocked) getElement("lock-reason").textContent = model.lockReason;

    const showsUnfinishedLayers = model?.isPartlyFinished && !model.readOnlyReason;
    getElement("unfinished-layers-banner").hidden = !showsUnfinishedLayers;
    if (!showsUnfinishedLayers) return;
    const layerNames = config.layers.filter(([flag]) => flag & model.unfinishedLayers).map(([, name]) => name);
    getElement("unfinished-layers").textContent = layerNames.join(" / ");
  }

  store.on("open", () => setOptionalText(getElement("read-only-banner"), store.model?.readOnlyReason));
  store.on("open", updateBanners);
  store.on("focus", updateBanners);
}
