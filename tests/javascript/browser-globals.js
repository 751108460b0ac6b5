// The browser globals that the tested modules use. Import this before any module of the workbench.

import { webcrypto } from "node:crypto";

import { OWNER } from "./storage.js";

const config = {
  owner: OWNER,
  project: 3,
  urls: { writes: "/workbench/writes/" },
  words: {
    author: "著者",
    reader: "読者",
    unspecified: ["不特定:人", "不特定:物", "不特定:状況"],
    optional: "なし",
    modes: ["AND", "OR", "？"],
    memo: "<memo>",
  },
};

globalThis.document = { cookie: "", getElementById: () => ({ textContent: JSON.stringify(config) }) };
globalThis.addEventListener = () => {};
globalThis.gettext = (msgid) => msgid;
globalThis.crypto ??= webcrypto; // not a global in Node.js 18
