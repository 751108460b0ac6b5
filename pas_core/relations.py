"""The guideline's vocabulary. Relation types and exophors are open sets: these are the ones it names."""

import re
from enum import IntFlag


class Layer(IntFlag):
    CORE = 1
    CASES = 2
    NOUNS = 4
    COREFERENCE = 8

    @property
    def names(self) -> list[str]:
        return [_STORED_LAYER_NAMES[layer] for layer in self]

    @classmethod
    def from_names(cls, names: list[str]) -> "Layer":
        return cls(sum(layer for layer in cls if layer.names[0] in names))


_STORED_LAYER_NAMES = {Layer.CORE: "core", Layer.CASES: "cases", Layer.NOUNS: "nouns", Layer.COREFERENCE: "coreference"}
NO_LAYERS = Layer(0)
ALL_LAYERS = ~NO_LAYERS

CORE_CASES = ("ガ", "ヲ", "ニ", "ガ２")
PLAIN_CASES = ("ト", "デ", "カラ", "ヨリ", "ヘ", "マデ", "マデニ", "時間", "外の関係", "判ガ")
COMPOUND_CASES = (
    *("トシテ", "ニアワセテ", "ニオイテ", "ニカギッテ", "ニカギラズ", "ニカランデ", "ニカワッテ", "ニカンシテ"),
    *("ニクラベテ", "ニクワエテ", "ニシテ", "ニソッテ", "ニタイシテ", "ニツイテ", "ニツヅイテ", "ニトッテ"),
    *("ニトモナッテ", "ニナランデ", "ニムケテ", "ニモトヅイテ", "ニヨッテ", "ニヨラズ", "ヲツウジテ", "ヲノゾイテ"),
    *("ヲフクメテ", "ヲメグッテ"),
)
NOUN_RELATIONS = ("ノ", "ノ？", "修飾", "トイウ")
COREFERENCES = ("=", "=構", "=役")
RELATIONS = {
    Layer.CORE: CORE_CASES,
    Layer.CASES: PLAIN_CASES + COMPOUND_CASES,
    Layer.NOUNS: NOUN_RELATIONS,
    Layer.COREFERENCE: COREFERENCES,
}
_LAYERS = {relation: layer for layer, relations in RELATIONS.items() for relation in relations}

APPROXIMATE = "≒"
AND, OR, AMBIGUOUS = MODES = ("AND", "OR", "？")

AUTHOR, READER, SOMEONE = "著者", "読者", "不特定:人"
UNSPECIFIED = (SOMEONE, "不特定:物", "不特定:状況")
EXOPHORS = (AUTHOR, READER, *UNSPECIFIED, "前文", "後文")
OPTIONAL = "なし"  # written like an exophor, but it only marks the slot's earlier targets as optional
_NUMBERED = re.compile(rf"({'|'.join(EXOPHORS)})(\d{{1,9}})")


def is_in_guideline(relation: str) -> bool:
    return relation in _LAYERS


def layer_of(relation: str) -> Layer:
    """A type that the guideline does not name is coreference if it starts with `=`, and else another case."""
    return _LAYERS.get(relation) or (Layer.COREFERENCE if relation.startswith("=") else Layer.CASES)


def rank_of(relation: str) -> tuple[int, int, str]:
    """Sorts types layer by layer, as the guideline lists them, and then the others."""
    listed = RELATIONS[layer := layer_of(relation)]
    return layer.value, listed.index(relation) if relation in listed else len(listed), relation


def split_exophor(exophor: str) -> tuple[str, int | None]:
    """`不特定:人２` and `不特定:人2` both give `("不特定:人", 2)`."""
    numbered = _NUMBERED.fullmatch(exophor)
    return (numbered[1], int(numbered[2])) if numbered else (exophor, None)
