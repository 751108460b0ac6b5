import "./browser-globals.js";

import assert from "node:assert/strict";
import { test } from "node:test";
import { hasDifferentValues, listConflicts, resolveConflicts } from "../../webapp/static/js/workbench/conflicts.js";
import { Outbox } from "../../webapp/static/js/workbench/outbox.js";
import { createExophor } from "../../webapp/static/js/workbench/targets.js";
import { createChange, createJudgeWrite, createModel, DOCUMENT_ID, mockServer, PREDICATE } from "./fixtures.js";
import { resetStorage } from "./storage.js";

const AUTHOR = [createExophor("著者")];
const READER = [createExophor("読者")];
const SOMEONE = [createExophor("不特定:人")];
const OTHER_DOCUMENT_ID = 2;

/** Queue two changes of ガ among unrelated writes. The server has `serverTargets` for ガ, at revision 5. */
async function setUpConflict(context, serverTargets) {
  resetStorage();
  const server = mockServer(context);
  const outbox = new Outbox();
  const model = createModel();
  outbox.addWrite(createJudgeWrite([createChange("ガ", AUTHOR, 0), createChange("ヲ", [], 0)]));
  outbox.addWrite({ kind: "comment", document: DOCUMENT_ID, text: "unrelated" });
  outbox.addWrite(createJudgeWrite([createChange("ガ", READER, 1)]));
  outbox.addWrite(createJudgeWrite([createChange("ガ", [], 0)], OTHER_DOCUMENT_ID));
  for (const write of outbox.writes.filter(({ document }) => document === DOCUMENT_ID)) model.applyWrite(write);
  server.responses.push([409, { saved: 0, conflicts: [createChange("ガ", serverTargets, 5)] }]);
  await outbox.flush();
  return { outbox, model };
}

function describeQueue(outbox) {
  return outbox.writes.map(
    (write) => write.changes?.map(({ relation, revision }) => `${relation}@${revision}`).join(" ") ?? write.kind,
  );
}

function getSlotState(model) {
  const { own, revision } = model.getOrCreateSlot(PREDICATE, "ガ");
  return { targets: own?.targets, revision };
}

test("compares the server's value with the last queued value in the same document", async (context) => {
  const { outbox } = await setUpConflict(context, SOMEONE);
  const [conflict] = listConflicts(outbox, outbox.rejection);
  assert.deepEqual([conflict.targets, conflict.localTargets], [SOMEONE, READER]);
  assert.equal(hasDifferentValues(conflict), true);
});

test("keeping the local value rebases every queued change of the slot", async (context) => {
  const { outbox, model } = await setUpConflict(context, SOMEONE);
  resolveConflicts(outbox, outbox.rejection, true, model);
  assert.deepEqual(describeQueue(outbox), ["ガ@5 ヲ@0", "comment", "ガ@6", "ガ@0"]);
  assert.deepEqual(getSlotState(model), { targets: READER, revision: 7 });
  assert.equal(outbox.rejection, null);
});

test("keeping the server's value discards only the changes of the slot", async (context) => {
  const { outbox, model } = await setUpConflict(context, SOMEONE);
  resolveConflicts(outbox, outbox.rejection, false, model);
  assert.deepEqual(describeQueue(outbox), ["ヲ@0", "comment", "ガ@0"]);
  assert.deepEqual(getSlotState(model), { targets: SOMEONE, revision: 5 });
  assert.equal(outbox.rejection, null);
});

test("discards changes that end in the server's value, even when keeping the local value", async (context) => {
  const { outbox } = await setUpConflict(context, READER);
  resolveConflicts(outbox, outbox.rejection, true);
  assert.deepEqual(describeQueue(outbox), ["ヲ@0", "comment", "ガ@0"]);
});

test("keeping the server's unjudged value shows the proposal again", async (context) => {
  const { outbox, model } = await setUpConflict(context, null);
  resolveConflicts(outbox, outbox.rejection, false, model);
  assert.equal(model.getValue(PREDICATE, "ガ").status, "proposed");
});

test("clears the rejection only after the later writes are rebased", async (context) => {
  const { outbox } = await setUpConflict(context, SOMEONE);
  const rejectedKey = outbox.rejection.write.key;
  const requeueWrite = context.mock.method(outbox, "requeueWrite");
  resolveConflicts(outbox, outbox.rejection, true);
  assert.deepEqual(
    requeueWrite.mock.calls.map((call) => call.arguments[0].key === rejectedKey),
    [false, true],
  );
});
