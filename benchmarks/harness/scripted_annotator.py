"""A scripted annotator that knows the gold slots, and chooses its keys from what the workbench displays."""

import json
from collections.abc import Iterable
from itertools import pairwise, permutations
from typing import NamedTuple

from benchmarks.harness.workbench import Workbench
from pas_core.entities import Referent, referent
from pas_core.relations import AMBIGUOUS, AND, AUTHOR, CORE_CASES, OPTIONAL, READER, UNSPECIFIED
from pas_core.slots import Slots, Target, Targets

EXOPHOR_KEYS: dict[Referent, str] = dict(zip((AUTHOR, READER, *UNSPECIFIED), "arpow", strict=True))
_READ_INSPECTOR = """() => {
  const readData = (selector, name) => [...document.querySelectorAll(selector)].map((element) => element.dataset[name]);
  return [
    readData(".chip", "target"),
    [...document.querySelectorAll(".chip")].findIndex((chip) => chip.matches(".selected")),
    readData("#candidates li", "target"),
    readData(".repeat-value", "targets")[0] ?? "[]",
  ];
}"""


def normalize_targets(targets: Iterable[Target]) -> Targets:
    """Return a canonical form that is equal for slots with the same referents, ≒ flags, modes and なし.

    It omits target strings, duplicates and dangling links, and ignores the order if one mode joins all targets.
    """
    target_by_referent = {referent(target): target for target in targets if not target.dangling}
    is_optional = target_by_referent.pop(OPTIONAL, None) is not None
    modes = ["", *(target.mode or AND for target in list(target_by_referent.values())[1:])]
    referents = sorted(target_by_referent, key=str) if len(set(modes[1:])) < 2 else list(target_by_referent)
    normalized = [
        Target(target_by_referent[name].phrase, str(name), mode, target_by_referent[name].approximate)
        for name, mode in zip(referents, modes, strict=False)
    ]
    if is_optional:
        normalized.append(Target(None, OPTIONAL, AMBIGUOUS if normalized else ""))
    return tuple(normalized)


class InspectorState(NamedTuple):
    """What the workbench displays for the focused slot."""

    targets: list[Target]
    selected_index: int
    candidates: list[Referent | None]
    recent_targets: Targets


class ScriptedAnnotator:
    def __init__(self, workbench: Workbench) -> None:
        self.workbench = workbench
        self.confirmation_count = 0

    def correct_document(self, changes: Slots, gold: Slots) -> None:
        """Review the open document, set the core slots in `changes`, and finish it."""
        workbench = self.workbench
        pending_phrases = sorted({phrase for phrase, _ in changes})
        while (focus := workbench.focus) or pending_phrases:
            if pending_phrases and (focus is None or focus[0] > pending_phrases[0]):
                workbench.focus_phrase(pending_phrases[0])
                continue
            assert focus is not None
            phrase, focused_case = focus
            if pending_phrases and phrase == pending_phrases[0]:
                pending_phrases.pop(0)
                if not any(gold.get((phrase, case)) for case in CORE_CASES):
                    workbench.press_keys("x")
                    continue
                targets_by_case = {case: targets for (row, case), targets in changes.items() if row == phrase}
                self._correct_row(focused_case, targets_by_case)
            workbench.press_keys("Enter")
            self.confirmation_count += 1
        workbench.press_keys("Enter")
        workbench.wait_until_ready()

    def _correct_row(self, focused_case: str, targets_by_case: dict[str, Targets]) -> None:
        """Fill the slots in the order that needs the fewest movement keys."""

        def list_movement_keys(cases: tuple[str, ...]) -> list[str]:
            distances = [
                (CORE_CASES.index(destination) - CORE_CASES.index(source)) % len(CORE_CASES)
                for source, destination in pairwise((focused_case, *cases))
            ]
            return [min("l" * distance, "h" * (len(CORE_CASES) - distance), key=len) for distance in distances]

        best_order = min(permutations(targets_by_case), key=lambda cases: len("".join(list_movement_keys(cases))))
        for case, keys in zip(best_order, list_movement_keys(best_order), strict=True):
            self.workbench.press_keys(*keys)
            self._fill_slot(targets_by_case[case])

    def _fill_slot(self, expected: Targets) -> None:
        state = self._read_inspector()
        if not expected or normalize_targets(state.recent_targets) == expected:
            self.workbench.press_keys("." if expected else "n")
            return

        def count_keys(referents: list[Referent]) -> int:
            return sum(1 if name == OPTIONAL or _find_shortcut(name, state) else 2 for name in referents)

        expected_referents = [referent(target) for target in expected]
        current_referents = [referent(target) for target in state.targets]
        toggled_referents = [
            name
            for name in (*expected_referents, *current_referents)
            if (name in expected_referents) != (name in current_referents)
        ]
        has_mixed_modes = len({target.mode for target in expected[1:] if not target.is_optional_mark}) > 1
        shared_referents = (set(expected_referents) & set(current_referents)) - {OPTIONAL}
        replaces_value = (
            has_mixed_modes or not shared_referents or count_keys(expected_referents) <= count_keys(toggled_referents)
        )
        for index, name in enumerate(expected_referents if replaces_value else toggled_referents):
            self._enter_target(name, add=index > 0 or not replaces_value)
            self._correct_selected_target(expected)
        for _ in expected:
            if normalize_targets(self._read_inspector().targets) == expected:
                return
            if not self._correct_selected_target(expected):
                self.workbench.press_keys(",")
                self._correct_selected_target(expected)

    def _enter_target(self, name: Referent, add: bool) -> None:
        workbench = self.workbench
        state = self._read_inspector()
        if name == OPTIONAL and add:
            workbench.press_keys("q")
        elif key := _find_shortcut(name, state):
            workbench.press_keys(f"Shift+{key}" if add else key)
        elif state.targets and add and referent(state.targets[state.selected_index]) == name:
            workbench.press_keys("Backspace")
        elif isinstance(name, int):
            workbench.pick_phrase(name, add)
        else:
            workbench.press_keys("E" if add else "e")
            if workbench.get_menu_item(name).count():
                workbench.select_menu_item(name)
            else:
                workbench.select_menu_item("Free text…")
                workbench.submit_prompt(name)

    def _correct_selected_target(self, expected: Targets) -> bool:
        """Set the ≒ flag and the mode of the selected target as in `expected`. Return whether a key was pressed."""
        initial_keystroke_count = self.workbench.keystroke_count
        while (state := self._read_inspector()).targets:
            selected = state.targets[state.selected_index]
            expected_target = next((target for target in expected if referent(target) == referent(selected)), None)
            if expected_target is None or expected_target.is_optional_mark:
                break
            joining_modes = (target.mode for target in expected[1:] if not target.is_optional_mark)
            expected_mode = expected_target.mode or next(joining_modes, selected.mode)
            if selected.approximate != expected_target.approximate:
                self.workbench.press_keys("z")
            elif state.selected_index and selected.mode != expected_mode:
                self.workbench.press_keys("m")
            else:
                break
        return self.workbench.keystroke_count > initial_keystroke_count

    def _read_inspector(self) -> InspectorState:
        chips, selected_index, candidates, recent_targets = self.workbench.page.evaluate(_READ_INSPECTOR)
        return InspectorState(
            [Target(**json.loads(chip)) for chip in chips],
            selected_index,
            [fields and referent(Target(**fields)) for fields in map(json.loads, candidates)],
            tuple(Target(**fields) for fields in json.loads(recent_targets)),
        )


def _find_shortcut(name: Referent, state: InspectorState) -> str | None:
    """Return the single key that enters the target `name`, if there is one."""
    return f"Digit{state.candidates.index(name) + 1}" if name in state.candidates else EXOPHOR_KEYS.get(name)
