import "./browser-globals.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  areTargetsEqual,
  createExophor,
  createLink,
  formatTargets,
  getNextMode,
  getReferent,
  parseUnspecified,
  removeTarget,
  toggleTarget,
  updateTarget,
} from "../../webapp/static/js/workbench/targets.js";

const TARO = Object.freeze(createLink(0, "太郎"));
const HANAKO = Object.freeze(createLink(1, "花子"));
const JIRO = Object.freeze(createLink(2, "次郎"));
const AUTHOR = Object.freeze(createExophor("著者"));
const OPTIONAL = Object.freeze(createExophor("なし"));

const toggleAll = (...targets) => targets.reduce((value, target) => Object.freeze(toggleTarget(value, target)), []);

for (const [description, targets, expected] of [
  ["joins phrases with AND", [TARO, HANAKO], "太郎 AND 花子"],
  ["joins a person exophor with ？", [TARO, AUTHOR], "太郎 ？ 著者"],
  ["joins a phrase to a person exophor with ？", [AUTHOR, TARO], "著者 ？ 太郎"],
  ["keeps なし last", [TARO, OPTIONAL, HANAKO], "太郎 AND 花子 ？ なし"],
  ["removes a present target and the mode of its successor", [TARO, HANAKO, TARO], "花子"],
  ["removes なし with the last argument", [TARO, OPTIONAL, TARO], "—"],
  ["matches a phrase whose target string was edited", [{ ...TARO, text: "山田太郎" }, TARO], "—"],
  ["matches numbers in either digit width", [createExophor("不特定:人２"), createExophor("不特定:人2")], "—"],
]) {
  test(`toggleTarget ${description}`, () => assert.equal(formatTargets(toggleAll(...targets)), expected));
}

test("toggleTarget continues the mode of the last argument", () => {
  assert.equal(formatTargets(toggleTarget([TARO, { ...HANAKO, mode: "OR" }], JIRO)), "太郎 OR 花子 OR 次郎");
});

test("removeTarget keeps the modes when a later target is removed", () => {
  assert.equal(formatTargets(removeTarget(toggleAll(TARO, HANAKO, JIRO), 1)), "太郎 AND 次郎");
});

test("updateTarget changes only the given target", () => {
  assert.equal(formatTargets(updateTarget(toggleAll(TARO, HANAKO), 1, { approximate: true })), "太郎 AND ≒花子");
});

test("parseUnspecified accepts only unspecified exophors", () => {
  assert.deepEqual(parseUnspecified(createExophor("不特定:物１２")), { kind: "不特定:物", number: 12 });
  assert.deepEqual(parseUnspecified(createExophor("不特定:人")), { kind: "不特定:人", number: 0 });
  assert.equal(parseUnspecified(createExophor("著者1")), null);
  assert.equal(parseUnspecified(createLink(0, "不特定:人1")), null);
});

test("getReferent distinguishes phrase 0, an exophor and a dangling link", () => {
  assert.deepEqual([TARO, AUTHOR, { ...AUTHOR, dangling: "s-1 3" }].map(getReferent), [0, "著者", "s-1 3"]);
});

test("areTargetsEqual distinguishes an unjudged slot from an empty one", () => {
  assert.equal(areTargetsEqual(null, []), false);
  assert.equal(areTargetsEqual(null, undefined), true);
});

test("areTargetsEqual compares every field and ignores the order of keys", () => {
  assert.equal(areTargetsEqual([TARO], [Object.fromEntries(Object.entries(TARO).reverse())]), true);
  for (const fields of [{ phrase: 1 }, { text: "彼" }, { mode: "OR" }, { approximate: true }, { dangling: "s-1 3" }]) {
    assert.equal(areTargetsEqual([TARO], [{ ...TARO, ...fields }]), false);
  }
});

test("getNextMode cycles through the modes", () => {
  assert.deepEqual(["", "AND", "OR", "？"].map(getNextMode), ["AND", "OR", "？", "AND"]);
});
