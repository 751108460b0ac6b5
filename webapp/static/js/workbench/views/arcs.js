// The overlay on the text: an arc from the predicate to each argument, the arguments' cases, and candidate numbers.

import { createElement, getElement, setContent } from "../dom.js";
import { getCaseColour } from "./formatting.js";

/**
 * @typedef {object} Arc
 * @property {HTMLElement} predicateSpan
 * @property {HTMLElement} argumentSpan
 * @property {string} relation
 * @property {SlotStatus} status
 * @property {boolean} isFocused
 */
/** @typedef {{left: number, top: number, centre: number, bottom: number}} Box */

const SAME_LINE_TOLERANCE_PX = 5;
const CASE_LABEL_HEIGHT_PX = 13;
const MIN_ARC_HEIGHT_PX = 20;
const MAX_ARC_HEIGHT_PX = 38;
const ARC_WIDTH_PER_HEIGHT = 14;
const LINE_GAP_PX = 24;

/**
 * Measure the first line box of `span`, relative to the overlay.
 * @param {HTMLElement} span
 * @returns {Box}
 */
export function measureSpan(span) {
  const origin = getElement("text-content").getBoundingClientRect();
  const rectangle = span.getClientRects()[0] ?? span.getBoundingClientRect();
  const left = rectangle.left - origin.left;
  const top = rectangle.top - origin.top;
  return { left, top, centre: left + rectangle.width / 2, bottom: top + rectangle.height };
}

/**
 * Set the position of `element`, and return it.
 * @param {HTMLElement} element
 * @param {number} left
 * @param {number} top
 */
export function positionElement(element, left, top) {
  Object.assign(element.style, { left: `${left}px`, top: `${top}px` });
  return element;
}

/**
 * @param {Arc[]} arcs
 * @param {Map<HTMLElement, number>} candidateNumberBySpan
 */
export function drawOverlay(arcs, candidateNumberBySpan) {
  const paths = arcs.map(({ predicateSpan, argumentSpan, relation, status, isFocused }) => {
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("d", buildPathData(measureSpan(predicateSpan), measureSpan(argumentSpan)));
    path.setAttribute("class", isFocused ? `${status} current` : status);
    path.dataset.case = getCaseColour(relation);
    return path;
  });
  const caseLabels = [...Map.groupBy(arcs, (arc) => arc.argumentSpan)].map(([span, spanArcs]) => {
    const { centre, top } = measureSpan(span);
    const relations = spanArcs.map(({ relation }) => relation);
    const label = createElement("span.case", { "data-case": getCaseColour(relations[0]) }, relations.join("・"));
    return positionElement(label, centre, top);
  });
  const numberLabels = [...candidateNumberBySpan].map(([span, number]) => {
    const { left, bottom } = measureSpan(span);
    return positionElement(createElement("span.candidate-number", {}, String(number)), left, bottom);
  });
  setContent(getElement("arcs"), paths);
  setContent(getElement("overlay-labels"), caseLabels, numberLabels);
}

/**
 * Build an SVG path. It arches over the line if both ends are on the same line. Otherwise it runs between two lines,
 * and crosses any further lines vertically.
 * @param {Box} from
 * @param {Box} to
 */
function buildPathData(from, to) {
  const labelTop = to.top - CASE_LABEL_HEIGHT_PX;
  if (Math.abs(from.top - to.top) < SAME_LINE_TOLERANCE_PX) {
    const width = Math.abs(from.centre - to.centre);
    const height = Math.min(MAX_ARC_HEIGHT_PX, MIN_ARC_HEIGHT_PX + width / ARC_WIDTH_PER_HEIGHT);
    const controlPoints = `${from.centre},${from.top - height} ${to.centre},${to.top - height}`;
    return `M${from.centre},${from.top} C${controlPoints} ${to.centre},${labelTop}`;
  }
  const isUpward = to.top < from.top;
  const startY = isUpward ? from.top : from.bottom;
  const endY = isUpward ? to.bottom : labelTop;
  const bendY = startY + Math.sign(endY - startY) * Math.min(Math.abs(endY - startY), LINE_GAP_PX);
  return `M${from.centre},${startY} C${from.centre},${bendY} ${to.centre},${startY} ${to.centre},${bendY} V${endY}`;
}
