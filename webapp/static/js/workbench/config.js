// The configuration that webapp/workbench/pages.py embeds in the page.

import { getElement } from "./dom.js";

/** @type {WorkbenchConfig} */
export const config = JSON.parse(getElement("config").textContent);
export const urls = config.urls;
/** The guideline's exophors, modes and special relation names. */
export const terms = config.words;
