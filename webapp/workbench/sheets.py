"""A sheet is all that the page needs to work on one document without asking the server again."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.urls import reverse

from annotation.lifecycle import Permissions, Transition
from annotation.models import Document, Line, Stage, Use
from annotation.models.judgements import MEMO
from annotation.review.queue import Why
from annotation.state import DocumentState
from pas_core.batching import chunks
from pas_core.corpus.sidecar import digest
from pas_core.document import Phrase
from pas_core.relations import CORE_CASES, Layer, layer_of
from pas_core.review.selection import DOUBTFUL, risks
from pas_core.slots import Labels
from webapp.serializers.slots import serialize_slots

OPENERS = "「『（【〈《“"
NO_BRACKETS = str.maketrans("", "", f"{OPENERS}」』）】〉》”")
LONGEST_LEAD = 8  # letters
PASSAGE = 6  # sentences that the browser paints as one piece


def sheet_of(state: DocumentState, user: User) -> dict[str, Any]:
    state = state.seen_by(user)
    document, parsed = state.document, state.parsed
    project, line, permissions = document.project, Line.of(document), Permissions(document, user)
    slots = {key: slot for key, slot in serialize_slots(state, user).items() if _is_shown(key[1], project.layers)}
    relations = dict.fromkeys([*project.relations, *(relation for _, relation in slots if relation != MEMO)])
    sentences = [[parsed.phrases[index] for index in sentence.phrases] for sentence in parsed.sentences]
    return {
        "id": document.pk,
        "name": document.name,
        "url": reverse("document", args=[document.pk]),
        "html": _text(sentences),
        "passage": PASSAGE,
        "phrases": [each for sentence in sentences for each in _phrases(sentence)],
        "rows": _rows(state, project.layers),
        "columns": CORE_CASES if Layer.CORE in project.layers else (),
        "relations": [[relation, layer_of(relation).value] for relation in relations],
        "slots": [{"phrase": phrase, "relation": relation, **slot} for (phrase, relation), slot in slots.items()],
        "model": str(state.proposal_set) if state.proposal_set else None,
        "isBlind": document.is_blind or line is Line.PRACTICE,
        "isEvaluation": document.is_evaluation,
        "isSealed": document.stage == Stage.SEALED,
        "why": _why(document),
        "line": line,
        "closed": permissions.get_denial_reason(Transition.JUDGE),
        "lockReason": permissions.lock_reason,
        "results": reverse("attempt", args=[document.pk, user.pk]) if line is Line.PRACTICE else None,
        "layers": {
            "project": project.layer_flags,
            "proposed": state.proposal_set.layer_flags if state.proposal_set else 0,
            "imported": state.imported.labels.complete.value,
            "finished": (state.complete & ~state.imported.labels.complete).value,
            "compared": state.compared_layers.value,
        },
        "syntax": {
            "status": document.syntax_status,
            "revision": document.syntax_revision,
            "key": digest(parsed.knp)[:16],  # the same again after an edit is undone
            "fixed": permissions.get_denial_reason(Transition.EDIT_SYNTAX),
        },
        "unfit": state.unfit_reason,
        "unfitDenialReason": permissions.get_denial_reason(Transition.FLAG_UNFIT),
    }


def _text(sentences: list[list[Phrase]]) -> str:
    """The template gets plain strings, because its lookups and number formats would take half a sheet's time."""
    spans = [[(str(phrase.index), phrase.surface) for phrase in sentence] for sentence in sentences]
    return render_to_string("workbench/text.html", {"passages": chunks(enumerate(spans, 1), PASSAGE)})


def _why(document: Document) -> Why:
    """For a document that is opened by hand. The queue gives its own reason."""
    if document.use == Use.PRACTICE:
        return Why.PRACTICE
    if document.stage != Stage.SINGLE:
        return Why.DOUBLE if document.stage == Stage.SEALED else Why.DISPUTE
    if document.is_blind:
        return Why.BLIND
    return Why.EVALUATION if document.is_evaluation else Why.WHOLE


def _is_shown(relation: str, layers: Layer) -> bool:
    return relation == MEMO or layer_of(relation) in layers


def _phrases(sentence: list[Phrase]) -> Iterator[dict[str, Any]]:
    for _, bunsetsu in groupby(sentence, lambda phrase: phrase.bunsetsu):
        words: list[str] = []
        for phrase in bunsetsu:
            yield {
                "lead": _lead(words),
                "text": phrase.target_string,
                "surface": phrase.surface,
                "stem": _stem(phrase),
                "lemma": phrase.lemma,
                "isVerbal": phrase.is_verbal,
                "sentence": phrase.sentence,
                "head": phrase.head,
            }
            words += [word.surface.translate(NO_BRACKETS) for word in phrase.morphemes]


def _lead(words: list[str]) -> str:
    """The last whole words before a part of a compound: 図書 for 館, which means little alone."""
    lead = ""
    for word in reversed(words):
        if lead and len(word + lead) > LONGEST_LEAD:
            return f"…{lead}"
        lead = word + lead
    return lead


def _stem(phrase: Phrase) -> str:
    """Without its last particles and its punctuation. It keeps the voice, which decides the cases."""
    words = list(phrase.morphemes)
    while len(words) > 1 and words[-1].pos in ("助詞", "特殊"):
        words.pop()
    return "".join(word.surface for word in words).lstrip(OPENERS) or phrase.surface


def _rows(state: DocumentState, layers: Layer) -> list[int]:
    """The phrases that the grid starts with. With no model to say which are predicates, parts of speech stand in."""
    labels = state.labels
    if state.pair and layers in state.compared_layers and layers not in labels.complete:
        decided = {key for key, judgement in state.standing.items() if judgement.line == Line.ADJUDICATION}
        return sorted({phrase for phrase, _ in state.differences | decided})
    labels = Labels(labels.slots, labels.complete | state.compared_layers)
    rows = {phrase for phrase, relation in (*labels.slots, *state.differences) if layer_of(relation) in layers}
    rows |= {phrase for phrase, memo in state.memos.items() if memo}
    rows |= {phrase for phrase, risk in risks(state.proposals, labels, layers).items() if risk.doubt >= DOUBTFUL}
    rows |= {
        key[0]
        for key, proposal in state.proposals.items()
        if proposal.targets and layer_of(key[1]) in layers and labels.get(*key) is None
    }
    if state.proposal_set is None and layers not in labels.complete:
        rows |= state.predicate_candidates
    return sorted(rows)
