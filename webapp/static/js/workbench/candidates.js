// The numbered candidates of a slot: the proposal's ranking, values used in the document, then neighbouring phrases.

import { createEntityCandidate, createNewEntityCandidate } from "./entities.js";
import { createExophor, createLink, getReferent, isOptionalMark, parseUnspecified } from "./targets.js";

/** @import {DocumentModel} from "./document-model.js" */

const MAX_CANDIDATE_COUNT = 9; // one for each digit key
const MAX_DISPUTED_CANDIDATE_COUNT = 8; // the two sides of a dispute need more space
const MAX_RECENT_VALUE_COUNT = 3;
// When the list is truncated, a candidate below this probability has a lower priority than entities.
const MIN_LIKELY_PROBABILITY = 0.02;

/**
 * List the candidates of a slot. In a disputed slot, the two annotators' values come first.
 * @param {DocumentModel} model
 * @param {number} phrase
 * @param {string} relation
 * @returns {Candidate[]}
 */
export function listCandidates(model, phrase, relation) {
  const sides = model.getOrCreateSlot(phrase, relation).sides ?? [];
  const sideCandidates = sides.map((side) => ({ side, target: side.targets[0] ?? null }));
  const sideReferents = sideCandidates.filter(({ side }) => side.targets.length < 2).map(getCandidateReferent);
  const otherCandidates = rankCandidates(model, phrase, relation).filter(
    (candidate) => !sideReferents.includes(getCandidateReferent(candidate)),
  );
  const maxCount = sides.length ? MAX_DISPUTED_CANDIDATE_COUNT : MAX_CANDIDATE_COUNT;
  return [...sideCandidates, ...otherCandidates].slice(0, maxCount);
}

/**
 * @param {DocumentModel} model
 * @param {number} phrase
 * @param {string} relation
 * @returns {Candidate[]}
 */
function rankCandidates(model, phrase, relation) {
  const proposal = model.getProposal(phrase, relation);
  const scored = proposal ? listScoredCandidates(model, proposal) : [];
  const likely = scored.filter(({ probability }) => probability >= MIN_LIKELY_PROBABILITY);
  const likelyKinds = likely.flatMap(({ target }) => (target && parseUnspecified(target)?.kind) ?? []);
  const entities = model.getEntitiesOutsideSlot(phrase, relation);
  const entityCandidates = entities.map((entity) => createEntityCandidate(model, entity));
  const suggested = listSuggestedCandidates(model.findSuspect(phrase, relation));

  const selected = removeDuplicates([
    ...suggested,
    ...likely,
    ...likelyKinds.flatMap((kind) => [
      { target: createExophor(kind) },
      ...entityCandidates.filter(({ target }) => target.text.startsWith(kind)),
    ]),
    ...convertToCandidates(proposal?.targets ?? []),
    ...model.getRecentValues(phrase, relation).slice(0, MAX_RECENT_VALUE_COUNT).flatMap(convertToCandidates),
    ...likelyKinds.slice(0, 1).map((kind) => createNewEntityCandidate(entities, kind)),
    ...scored,
    ...entityCandidates,
    ...listNeighbourCandidates(model, phrase, scored.length > 0),
  ]).slice(0, MAX_CANDIDATE_COUNT);

  // Add each candidate's probability and note, whichever list it was selected from.
  const annotated = selected.map((candidate) => {
    const referent = getCandidateReferent(candidate);
    const matches = [...scored, ...entityCandidates].filter((other) => getCandidateReferent(other) === referent);
    return Object.assign({}, candidate, ...matches);
  });
  const sorted = annotated.slice(suggested.length).sort((a, b) => (b.probability ?? -1) - (a.probability ?? -1));
  return [...annotated.slice(0, suggested.length), ...sorted];
}

/**
 * @param {DocumentModel} model
 * @param {Proposal} proposal
 */
function listScoredCandidates(model, proposal) {
  return proposal.candidates.map(([answer, probability]) => {
    if (answer === null) return { target: null, probability };
    if (typeof answer === "number") return { target: createLink(answer, model.phrases[answer].text), probability };
    // The scorer ranks kinds of exophor, and numbers only the proposed ones. The probability belongs to that target.
    const proposedTarget = proposal.targets.find((target) => parseUnspecified(target)?.kind === answer);
    return { target: createExophor(proposedTarget?.text ?? answer), probability };
  });
}

/**
 * @param {Suspect | undefined} suspect
 * @returns {Candidate[]} At most one.
 */
function listSuggestedCandidates(suspect) {
  if (!suspect?.suggestion) return [];
  return suspect.suggestion.length ? convertToCandidates(suspect.suggestion).slice(0, 1) : [{ target: null }];
}

/**
 * @param {DocumentModel} model
 * @param {number} phrase
 * @param {boolean} isScored Whether the scorer has ranked the slot. If so, a clause that it omitted is implausible.
 */
function listNeighbourCandidates(model, phrase, isScored) {
  const dependents = [...model.getDependents(phrase)].reverse();
  return [...dependents, model.phrases[phrase].head, phrase - 1]
    .filter((index) => index >= 0 && !(isScored && model.phrases[index].isVerbal))
    .map((index) => ({ target: createLink(index, model.phrases[index].text) }));
}

/** @param {Candidate} candidate */
const getCandidateReferent = ({ target }) => target && getReferent(target);

/** @param {Target[]} targets */
function convertToCandidates(targets) {
  return targets
    .filter((target) => !isOptionalMark(target) && !target.dangling)
    .map((target) => ({ target: { ...target, mode: "", approximate: false } }));
}

/** @param {Candidate[]} candidates */
function removeDuplicates(candidates) {
  const referents = candidates.map(getCandidateReferent);
  return candidates.filter((_, index) => referents.indexOf(referents[index]) === index);
}
