// Resolution of a write that was based on a stale slot revision.

import { areTargetsEqual } from "./targets.js";

/** @import {DocumentModel} from "./document-model.js" */
/** @import {Outbox, Rejection} from "./outbox.js" */
/** @typedef {SlotConflict & {localTargets: Target[] | null}} ConflictVersions */

/**
 * List each conflicting slot with the server's `targets` and with `localTargets`, its last value in the outbox.
 * @param {Outbox} outbox
 * @param {Rejection} rejection
 * @returns {ConflictVersions[]}
 */
export function listConflicts(outbox, rejection) {
  const writes = getJudgementWrites(outbox, rejection.write.document);
  return (rejection.conflicts ?? []).map((conflict) => {
    const changes = getSlotChanges(writes, conflict);
    return { ...conflict, localTargets: changes[changes.length - 1].targets };
  });
}

/** @param {ConflictVersions} conflict */
export const hasDifferentValues = (conflict) => !areTargetsEqual(conflict.localTargets, conflict.targets);

/**
 * Rebase the queued changes of the conflicting slots on the server's revisions, or discard them.
 * @param {Outbox} outbox
 * @param {Rejection} rejection
 * @param {boolean} keepLocal Whether to rebase. Changes that end in the server's value are always discarded.
 * @param {DocumentModel} [model] The cached document, which is updated to match.
 */
export function resolveConflicts(outbox, rejection, keepLocal, model) {
  const writes = getJudgementWrites(outbox, rejection.write.document);
  for (const conflict of listConflicts(outbox, rejection)) {
    const changes = getSlotChanges(writes, conflict);
    if (keepLocal && hasDifferentValues(conflict)) {
      for (const [index, change] of changes.entries()) change.revision = conflict.revision + index;
      model?.setOwnJudgement(changes[changes.length - 1], conflict.revision + changes.length);
    } else {
      for (const write of writes) write.changes = write.changes?.filter((change) => !changes.includes(change));
      model?.setOwnJudgement(conflict, conflict.revision);
    }
  }
  // Update the rejected write last, because other tabs resume sending as soon as its rejection is cleared.
  for (const write of writes.reverse()) {
    if (write.changes?.length) outbox.requeueWrite(write);
    else outbox.removeWrite(write);
  }
}

/**
 * @param {Outbox} outbox
 * @param {number} documentId
 */
function getJudgementWrites(outbox, documentId) {
  return outbox.writes.filter((write) => write.document === documentId && write.changes);
}

/**
 * @param {QueuedWrite[]} writes
 * @param {SlotKey} slotKey
 */
function getSlotChanges(writes, { phrase, relation }) {
  return writes
    .flatMap((write) => write.changes ?? [])
    .filter((change) => change.phrase === phrase && change.relation === relation);
}
