import "./browser-globals.js";

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Outbox } from "../../webapp/static/js/workbench/outbox.js";
import { mockServer } from "./fixtures.js";
import { exceedQuota, OWNER, resetStorage } from "./storage.js";

const KEY_PREFIX = `tenioha:${OWNER}:outbox:`;
const NETWORK_ERROR = new TypeError("Failed to fetch");

function setUp(context, commentTexts = []) {
  resetStorage();
  const server = mockServer(context);
  const outbox = new Outbox();
  for (const text of commentTexts) outbox.addWrite({ kind: "comment", document: 1, text });
  return { server, outbox };
}

const getTexts = (writes) => writes.map((write) => write.text);
const getSentTexts = (server) => server.requests.map((request) => request && getTexts(request.writes));

test("sends the writes in order, in batches of 25, and removes them", async (context) => {
  const texts = Array.from({ length: 30 }, (_, index) => `comment ${index}`);
  const { server, outbox } = setUp(context, texts);
  await outbox.flush();
  assert.deepEqual(getSentTexts(server), [texts.slice(0, 25), texts.slice(25)]);
  assert.equal(outbox.size, 0);
});

test("keeps the order when the clock is set back", (context) => {
  const { outbox } = setUp(context, ["first"]);
  context.mock.method(Date, "now", () => 1000);
  outbox.addWrite({ kind: "comment", text: "second" });
  assert.deepEqual(getTexts(outbox.writes), ["first", "second"]);
});

test("shares the writes with another tab, but not with another user", (context) => {
  setUp(context, ["own"]);
  localStorage.setItem("tenioha:8-1790000000:outbox:1", JSON.stringify({ key: "1", text: "other user" }));
  assert.deepEqual(getTexts(new Outbox().writes), ["own"]);
});

test("retries after a network error with the same idempotency key and a capped backoff", async (context) => {
  const { server, outbox } = setUp(context, ["first"]);
  for (let attempt = 0; attempt < 6; attempt += 1) {
    server.responses.push(NETWORK_ERROR);
    await outbox.flush();
  }
  assert.equal(outbox.connectionError, "offline");
  assert.deepEqual(server.retryDelays, [500, 1000, 2000, 4000, 8000, 8000]);
  await outbox.flush();
  assert.equal(new Set(server.requests.map(({ writes }) => writes[0].key)).size, 1);
  assert.deepEqual([outbox.size, outbox.connectionError], [0, null]);
});

for (const [status, expectedError] of [
  [401, "signed-out"],
  [408, "offline"],
  [429, "offline"],
  [502, "offline"],
]) {
  test(`never treats HTTP ${status} as a rejection`, async (context) => {
    const { server, outbox } = setUp(context, ["first"]);
    for (let attempt = 0; attempt < 6; attempt += 1) {
      server.responses.push([status, null]);
      await outbox.flush();
    }
    assert.deepEqual([outbox.size, outbox.rejection, outbox.connectionError], [1, null, expectedError]);
  });
}

test("attributes a persistent server error to a single write", async (context) => {
  const { server, outbox } = setUp(context, ["first", "second"]);
  for (let attempt = 0; attempt < 4; attempt += 1) {
    assert.equal(outbox.rejection, null);
    server.responses.push([500, null]);
    await outbox.flush();
  }
  assert.deepEqual(getSentTexts(server), [["first", "second"], ["first"], ["first"], ["first"]]);
  assert.deepEqual([outbox.rejection.write.text, outbox.rejection.error], ["first", "HTTP 500"]);
});

test("renews the CSRF cookie after HTTP 403 and sends again", async (context) => {
  const { server, outbox } = setUp(context, ["first"]);
  server.responses.push([403, null]);
  await outbox.flush();
  assert.deepEqual(getSentTexts(server), [["first"], null, ["first"]]);
  assert.equal(outbox.size, 0);
});

test("blocks the queue at a rejected write until it is requeued", async (context) => {
  const { server, outbox } = setUp(context, ["saved", "rejected", "blocked"]);
  server.responses.push([409, { saved: 1, error: "Locked.", code: "locked" }]);
  await outbox.flush();
  await outbox.flush();
  assert.equal(server.requests.length, 1);
  assert.deepEqual([outbox.rejection.write.text, outbox.rejection.code], ["rejected", "locked"]);
  outbox.requeueWrite(outbox.rejection.write);
  await outbox.flush();
  assert.deepEqual(getSentTexts(server)[1], ["rejected", "blocked"]);
});

test("does not restore a write that another tab discarded during the request", async (context) => {
  const { server, outbox } = setUp(context, ["rejected"]);
  server.responses.push(() => {
    new Outbox().removeWrite(outbox.writes[0]);
    return [400, { saved: 0, error: "Invalid." }];
  });
  await outbox.flush();
  assert.equal(outbox.size, 0);
});

test("drops the release of a removed document, but not its other writes", async (context) => {
  const { server, outbox } = setUp(context);
  outbox.addWrite({ kind: "release", document: 1 });
  outbox.addWrite({ kind: "comment", document: 1, text: "kept" });
  const response = [404, { saved: 0, error: "Removed." }];
  server.responses.push(response, response);
  await outbox.flush();
  assert.deepEqual([outbox.size, outbox.rejection.write.text], [1, "kept"]);
});

test("keeps writes in memory, in order, when localStorage is full", async (context) => {
  const { server, outbox } = setUp(context, ["stored"]);
  exceedQuota(localStorage);
  outbox.addWrite({ kind: "comment", text: "in memory" });
  assert.equal(outbox.isDurable, false);
  await outbox.flush();
  assert.deepEqual(getSentTexts(server), [["stored", "in memory"]]);
  assert.equal(outbox.isDurable, true);
});

test("reports only the writes that were saved since the page was requested", async (context) => {
  const { outbox } = setUp(context, ["recent"]);
  localStorage.setItem(`tenioha:${OWNER}:latest`, JSON.stringify([{ text: "old", savedAt: 1000 }]));
  await outbox.flush();
  assert.deepEqual(getTexts(outbox.writesSavedDuringLoad), ["recent"]);
});

test("sends an outbox that release 0.2 stored, unchanged", async (context) => {
  const { server, outbox } = setUp(context);
  const writes = JSON.parse(readFileSync(new URL("../webapp/workbench/outbox-0.2.json", import.meta.url), "utf8"));
  for (const write of [...writes].reverse()) localStorage.setItem(KEY_PREFIX + write.key, JSON.stringify(write));
  await outbox.flush();
  assert.deepEqual(server.requests, [{ owner: OWNER, writes }]);
  assert.equal(outbox.size, 0);
});

test("reads a rejection that release 0.2 stored", async (context) => {
  const { server, outbox } = setUp(context);
  localStorage.setItem(
    "tenioha:7-1790000000:outbox:001798000000000-1-2",
    '{"kind":"reopen","document":1,"name":"demo-01","line":"own","syntax":0,"key":"001798000000000-1-2",' +
      '"refusal":{"error":"HTTP 500"}}',
  );
  await outbox.flush();
  assert.deepEqual(server.requests, []);
  assert.deepEqual([outbox.rejection.write.kind, outbox.rejection.error], ["reopen", "HTTP 500"]);
});
