import "./browser-globals.js";

import assert from "node:assert/strict";
import { test } from "node:test";
import { moveCursor, peekStep, recordStep } from "../../webapp/static/js/workbench/undo-history.js";
import { exceedQuota, resetStorage } from "./storage.js";

const KEY_PREFIX = "tenioha:7-1790000000:3:";
const STORED_POSITION_0_2 =
  '{"document":1,"errand":{"why":"doubt","doubts":[[2,0.4]],"suspects":[],"syntax":0},' +
  '"syntax":"0123456789abcdef","phrase":2,"relation":"ガ"}';

const createStep = (documentId) => ({ position: { documentId }, undo: [], redo: [] });

for (const [description, storedFields] of [
  ["writes", '"undo":[{"kind":"reopen"}],"redo":[{"kind":"finish","layers":1}]'],
  [
    "a syntax edit",
    '"mending":{"edit":{"kind":"checked","at":0,"to":0,"value":""},"choices":{},"caret":0,"after":"f0"}',
  ],
]) {
  test(`reads and writes a step with ${description} as release 0.2 stored it`, () => {
    const storedStep = `{"place":${STORED_POSITION_0_2},${storedFields}}`;
    resetStorage();
    sessionStorage.setItem(`${KEY_PREFIX}undo`, '{"done":1,"recorded":1}');
    sessionStorage.setItem(`${KEY_PREFIX}undo:0`, storedStep);
    const step = peekStep("undo");
    const { documentId, syntaxHash, reviewTask } = step.position;
    assert.deepEqual([documentId, syntaxHash, reviewTask.doubts], [1, "0123456789abcdef", [[2, 0.4]]]);
    recordStep(step);
    assert.deepEqual(JSON.parse(sessionStorage.getItem(`${KEY_PREFIX}undo:1`)), JSON.parse(storedStep));
  });
}

test("recording a step discards the steps that could be redone", () => {
  resetStorage();
  for (const documentId of [1, 2]) recordStep(createStep(documentId));
  moveCursor("undo");
  moveCursor("undo");
  assert.equal(peekStep("redo").position.documentId, 1);
  recordStep(createStep(3));
  assert.deepEqual([peekStep("undo").position.documentId, peekStep("redo")], [3, null]);
});

test("a full sessionStorage empties the history instead of throwing", () => {
  resetStorage();
  recordStep(createStep(1));
  exceedQuota(sessionStorage);
  recordStep(createStep(2));
  assert.equal(peekStep("undo"), null);
});
