import "./browser-globals.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { listCandidates } from "../../webapp/static/js/workbench/candidates.js";
import { createExophor, createLink } from "../../webapp/static/js/workbench/targets.js";
import { createModel, OTHER_PREDICATE, PREDICATE } from "./fixtures.js";

const TARO = createLink(0, "太郎");
const NO_ARGUMENT = null;

function createProposedSlot(targets, candidates) {
  return { phrase: PREDICATE, relation: "ガ", proposal: { targets, confidence: candidates[0][1], candidates } };
}

function createJudgedSlot(relation, targets) {
  return { phrase: OTHER_PREDICATE, relation, own: { targets, status: "corrected" } };
}

const listTexts = (model) => listCandidates(model, PREDICATE, "ガ").map(({ target }) => target?.text ?? NO_ARGUMENT);

test("lists the nearest dependents first when there is no ranking", () => {
  assert.deepEqual(listTexts(createModel()), ["家", "買って", "太郎"]);
});

test("lists the ranking first, and omits a clause that it does not include", () => {
  const slot = createProposedSlot(
    [TARO],
    [
      [0, 0.7],
      [NO_ARGUMENT, 0.2],
      ["著者", 0.01],
    ],
  );
  assert.deepEqual(listTexts(createModel([slot])), ["太郎", NO_ARGUMENT, "著者", "家"]);
});

test("offers the relation's value from another row, without its ≒ and なし", () => {
  const targets = [
    { ...createExophor("読者"), approximate: true },
    { ...createExophor("なし"), mode: "？" },
  ];
  const candidates = listCandidates(createModel([createJudgedSlot("ガ", targets)]), PREDICATE, "ガ");
  assert.deepEqual(candidates[0].target, createExophor("読者"));
  assert.equal(candidates[1].target.text, "家");
});

test("does not offer a predicate as its own argument", () => {
  const model = createModel([createJudgedSlot("ガ", [createLink(PREDICATE, "読んだ")])]);
  assert.deepEqual(listTexts(model), ["家", "買って", "太郎"]);
});

test("offers existing entities with their uses, and the first unused number", () => {
  const slots = [
    createProposedSlot([createExophor("不特定:人")], [["不特定:人", 0.9]]),
    createJudgedSlot("ニ", [createExophor("不特定:人１")]),
  ];
  const candidates = listCandidates(createModel(slots), PREDICATE, "ガ").slice(0, 3);
  assert.deepEqual(
    candidates.map(({ target, note }) => [target.text, note]),
    [
      ["不特定:人", undefined],
      ["不特定:人1", "買って·ニ"],
      ["不特定:人2", "a new one"],
    ],
  );
});

test("gives the probability of a kind of exophor to the proposed entity", () => {
  const model = createModel([createProposedSlot([createExophor("不特定:人3")], [["不特定:人", 0.9]])]);
  const [first, second] = listCandidates(model, PREDICATE, "ガ");
  assert.deepEqual([first.target.text, first.probability], ["不特定:人3", 0.9]);
  assert.deepEqual([second.target.text, second.probability], ["不特定:人", undefined]);
});

test("drops unlikely answers before recent values when there are more than nine", () => {
  const unlikelyAnswers = Array.from({ length: 9 }, (_, index) => [`unlikely ${index}`, 0.01]);
  const slots = [
    createProposedSlot([TARO], [[0, 0.9], ...unlikelyAnswers]),
    createJudgedSlot("ガ", [createExophor("読者")]),
  ];
  const texts = listTexts(createModel(slots));
  assert.deepEqual([texts.length, texts[0], texts.at(-1)], [9, "太郎", "読者"]);
});

for (const [suggestion, expected] of [
  [[createExophor("著者")], "著者"],
  [[], NO_ARGUMENT],
]) {
  test(`lists a suspect's suggestion (${expected}) before the ranking`, () => {
    const suspects = [{ phrase: PREDICATE, relation: "ガ", text: "", suggestion }];
    const model = createModel([createProposedSlot([TARO], [[0, 0.9]])], { why: "mistake", doubts: [], suspects });
    assert.deepEqual(listTexts(model).slice(0, 2), [expected, "太郎"]);
  });
}

test("lists both sides of a dispute first, and does not repeat a single-target side", () => {
  const sides = [
    { by: "first", targets: [TARO] },
    { by: "second", targets: [createLink(3, "家"), { ...createExophor("著者"), mode: "？" }] },
  ];
  const candidates = listCandidates(createModel([{ phrase: PREDICATE, relation: "ガ", sides }]), PREDICATE, "ガ");
  assert.deepEqual(
    candidates.map(({ side, target }) => side?.by ?? target.text),
    ["first", "second", "家", "買って"],
  );
});
