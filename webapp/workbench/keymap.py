"""The keys. The page's bindings, its buttons and its key map are all made from this one table.

They are letters, digits and the few marks that lie in the same place on JIS and US keyboards.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from pas_core.relations import AUTHOR, OPTIONAL, READER, UNSPECIFIED


class Key(NamedTuple):
    key: str  # a capital letter is that letter with Shift
    command: str  # a name in commands.js, slot-commands.js or target-commands.js of static/js/workbench
    meaning: str | Promise
    button: str | Promise = ""  # its label among its group's buttons, unless it has a better place to be clicked
    also: str = ""

    @property
    def label(self) -> str:
        return f"⇧{self.key}" if self.key.isupper() else self.key


class Group(NamedTuple):
    title: str | Promise
    keys: tuple[Key, ...]


GROUPS = {
    "predicates": Group(
        _("Predicates"),
        (
            Key("Enter", "confirm", _("Confirm the row as shown, and go on")),
            Key("x", "reject", _("Not a predicate, and go on")),
            Key("j", "down", _("Next predicate"), also="ArrowDown"),
            Key("k", "up", _("Previous predicate"), also="ArrowUp"),
            Key("h", "left", _("Previous slot"), also="ArrowLeft"),
            Key("l", "right", _("Next slot"), also="ArrowRight"),
            Key("g", "goTo", _("Go to any phrase, such as a missed predicate"), _("Other phrase")),
            Key("t", "relation", _("Open a slot of another relation type"), _("Other relation")),
            Key("b", "memo", _("Write the phrase's memo, which is exported"), _("Memo")),
            Key("c", "comment", _("Comment for the team"), _("Comment")),
            Key("C", "ask", _("Ask the reviewers about this slot"), _("Ask")),
            Key("H", "history", _("The history of this slot"), _("History")),
        ),
    ),
    "filling": Group(
        _("Filling a slot"),
        (
            Key("1–9", "candidate", _("Take a candidate")),
            Key("f", "pick", _("Pick a phrase by its label"), _("Pick")),
            Key("a", "author", AUTHOR, AUTHOR),
            Key("r", "reader", READER, READER),
            Key("p", "someone", UNSPECIFIED[0], UNSPECIFIED[0]),
            Key("o", "something", UNSPECIFIED[1], UNSPECIFIED[1]),
            Key("w", "situation", UNSPECIFIED[2]),
            Key("e", "exophor", _("Any exophor: numbered, new or free text"), _("Exophor…")),
            Key("n", "empty", _("Empty the slot"), _("Empty")),
            Key(".", "repeat", _("Repeat the last value of this case")),
        ),
    ),
    "editing": Group(
        _("Editing a target"),
        (
            Key(",", "nextTarget", _("Next target in the slot")),
            Key("m", "mode", _("Join it by AND, OR or ？"), "AND/OR/？"),
            Key("z", "approximate", _("Put ≒ on or off"), "≒"),
            Key("q", "optional", _("Put なし on or off"), OPTIONAL),
            Key("i", "number", _("Number 不特定: each known entity in turn, then a new one"), _("Number")),
            Key("v", "reword", _("Edit the target string"), _("String")),
            Key("Backspace", "remove", _("Remove the target"), also="Delete"),
            Key("y", "fix", _("Take the fix that the guideline offers")),
        ),
    ),
    "document": Group(
        _("The document"),
        (
            Key("u", "undo", _("Undo"), _("Undo")),
            Key("U", "redo", _("Redo"), _("Redo")),
            Key("T", "syntax", _("Mend the syntax: words, phrases and dependencies"), _("Syntax")),
            Key("s", "skip", _("Skip to the next document"), _("Skip")),
            Key("X", "unfit", _("Flag as unfit for the corpus"), _("Unfit")),
            Key("d", "end", _("Finish, after seeing what is unjudged"), _("Finish")),
            Key("/", "search", _("Search the project for this predicate")),
            Key("?", "help", _("This key map"), _("Keys")),
        ),
    ),
}


# In the syntax editor. Its commands are in static/js/workbench/syntax-commands.js.
SYNTAX_GROUPS = (
    Group(
        _("Moving"),
        (
            Key("h", "left", _("Previous letter"), also="ArrowLeft"),
            Key("l", "right", _("Next letter"), also="ArrowRight"),
            Key("k", "previous", _("Previous phrase"), also="ArrowUp"),
            Key("j", "next", _("Next phrase"), also="ArrowDown"),
            Key("L", "select", _("Select to the right"), also="Shift+ArrowRight"),
            Key("H", "unselect", _("Select to the left"), also="Shift+ArrowLeft"),
        ),
    ),
    Group(
        _("The boundary at the caret"),
        (
            Key("0", "none", _("None: join the words"), also="Backspace"),
            Key("1", "morpheme", _("Between words of one phrase")),
            Key("2", "phrase", _("Between base phrases of one bunsetsu")),
            Key("3", "bunsetsu", _("Between bunsetsu")),
            Key("4", "sentence", _("Between sentences")),
        ),
    ),
    Group(
        _("The word"),
        (
            Key("p", "pos", _("Part of speech")),
            Key("c", "conjugation", _("Conjugation")),
            Key("m", "lemma", _("Lemma")),
            Key("r", "reading", _("Reading")),
            Key("n", "entity", _("Named entity, of the selection")),
        ),
    ),
    Group(
        _("The phrase and the document"),
        (
            Key("d", "head", _("Move the dependency")),
            Key("t", "dependency", _("Type of dependency")),
            Key("v", "checked", _("Mark the whole document's syntax as checked")),
            Key("u", "undo", _("Undo")),
            Key("U", "redo", _("Redo")),
        ),
    ),
)


def bindings(groups: Iterable[Group]) -> dict[str, str]:
    keys = [key for group in groups for key in group.keys]
    names = {key: "123456789" if key.command == "candidate" else (key.key, key.also) for key in keys}
    return {name: key.command for key in keys for name in names[key] if name}
