import "./browser-globals.js";

import { DocumentModel } from "../../webapp/static/js/workbench/document-model.js";

export const DOCUMENT_ID = 1;
export const PREDICATE = 4;
export const OTHER_PREDICATE = 2;

/** 太郎が 本を 買って 家で 読んだ, with core-case proposals. */
export function createModel(slots = [], reviewTask = undefined) {
  const phrases = [
    { text: "太郎", head: PREDICATE },
    { text: "本", head: OTHER_PREDICATE },
    { text: "買って", head: PREDICATE, isVerbal: true },
    { text: "家", head: PREDICATE },
    { text: "読んだ", head: -1, isVerbal: true },
  ];
  const columns = ["ガ", "ヲ", "ニ", "ガ２"];
  const payload = {
    id: DOCUMENT_ID,
    phrases,
    rows: [OTHER_PREDICATE, PREDICATE],
    columns,
    relations: columns.map((relation) => [relation, 1]),
    slots,
    layers: { project: 1, proposed: 1, imported: 0, finished: 0, compared: 0 },
    syntax: { revision: 0 },
  };
  return new DocumentModel(payload, reviewTask);
}

export function createChange(relation, targets, revision) {
  return { phrase: PREDICATE, relation, targets, revision };
}

export function createJudgeWrite(changes, documentId = DOCUMENT_ID) {
  return { kind: "judge", document: documentId, changes };
}

/**
 * Replace fetch() and setTimeout() for one test, so that only explicit flushes send requests.
 *
 * Each entry of `responses` is `[status, body]`, an Error to throw, or a function that returns one of those. Once they
 * are used up, the server saves every write.
 */
export function mockServer(context) {
  const server = { responses: [], requests: [], retryDelays: [] };
  context.mock.method(globalThis, "setTimeout", (_, delayMs) => {
    if (delayMs) server.retryDelays.push(delayMs);
  });
  context.mock.method(globalThis, "fetch", async (_, { body }) => {
    const request = body ? JSON.parse(body) : null;
    server.requests.push(request);
    const entry = server.responses.shift() ?? [200, { saved: request?.writes.length ?? 0 }];
    const response = typeof entry === "function" ? entry() : entry;
    if (response instanceof Error) throw response;
    const [status, responseBody] = response;
    const headers = new Map([["Content-Type", responseBody ? "application/json" : "text/html"]]);
    return { status, headers, json: async () => responseBody };
  });
  return server;
}
