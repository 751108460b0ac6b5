"""Finding phrases in a project, and how a predicate was annotated elsewhere in it."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from annotation.document_loader import load_document_states
from annotation.models import Document, Project, Use
from annotation.search.index import BATCH, candidates, latest_candidates
from annotation.search.terms import Kind, folded, folded_relation, lemmas_of, terms_of, text_terms
from annotation.state import DocumentState
from pas_core import document as core
from pas_core.batching import chunks
from pas_core.relations import APPROXIMATE, split_exophor
from pas_core.slots import Target, Targets

PAGE = 25
PRECEDENTS = 5


class Query(NamedTuple):
    """Every part that is given must hold for the same phrase. Relations and exophors count only when judged."""

    text: str = ""
    lemma: str = ""
    relation: str = ""
    exophor: str = ""


class Hit(NamedTuple):
    state: DocumentState
    phrase: core.Phrase
    slots: dict[str, Targets]  # its judged slots that have targets

    @property
    def context(self) -> tuple[str, str, str]:
        return self.state.context(self.phrase.index)


def search(project: Project, query: Query, after: int = 0) -> tuple[list[Hit], int | None]:
    """The hits in a page of documents whose ids are above `after`, and the `after` of the next page if there is one."""
    query = Query(*map(folded, query))._replace(relation=folded_relation(query.relation.removesuffix(APPROXIMATE)))
    words = text_terms(query.text) | terms_of(Kind.LEMMA, [query.lemma])
    slots = terms_of(Kind.RELATION, [query.relation]) | terms_of(Kind.EXOPHOR, [split_exophor(query.exophor)[0]])
    ids: list[int] = []
    most = PAGE + 1
    while len(ids) <= PAGE:
        found = candidates(project.pk, words, slots, after, most)
        ids += _in_corpus(found)
        if len(found) < most:
            break
        after, most = found[-1], min(4 * most, BATCH)
    hits = [hit for state in load_document_states(ids[:PAGE]) for hit in _hits(state, query)]
    return hits, ids[PAGE - 1] if len(ids) > PAGE else None


def precedents(state: DocumentState, phrase: int) -> list[Hit]:
    """Judged uses of the phrase's lemma in other documents, the latest documents first."""
    lemma, own = state.parsed.phrases[phrase].lemma, state.document
    found = latest_candidates(own.project_id, terms_of(Kind.JUDGED, [lemma]), 10 * PRECEDENTS)
    ids = [pk for pk in _in_corpus(found) if pk != own.pk][: 2 * PRECEDENTS]
    others = (
        other
        for few in chunks(ids, PRECEDENTS)
        for other in load_document_states(few)
        if not other.document.unfit_reason
    )
    hits = (hit for other in others for hit in _hits(other, Query(lemma=folded(lemma))))
    return list(islice((hit for hit in hits if hit.slots and hit.phrase.lemma == lemma), PRECEDENTS))


def _in_corpus(ids: list[int]) -> list[int]:
    rows = Document.objects.filter(pk__in=ids).values_list("pk", "use", "batch__published")
    wanted = {pk for pk, use, is_published in rows if use == Use.CORPUS and is_published}
    return [pk for pk in ids if pk in wanted]


def _hits(state: DocumentState, query: Query) -> Iterator[Hit]:
    """For a query that has been folded."""
    filled: dict[int, dict[str, Targets]] = {}
    for (index, relation), targets in state.labels.slots.items():
        if targets:
            filled.setdefault(index, {})[relation] = targets
    surfaces = [folded(phrase.surface) for phrase in state.parsed.phrases]
    surface, end = "".join(surfaces), 0
    for phrase, own in zip(state.parsed.phrases, surfaces, strict=True):
        start, end = end, end + len(own)
        slots = filled.get(phrase.index, {})
        asked = [
            target
            for name, targets in slots.items()
            if query.relation in ("", folded_relation(name))
            for target in targets
        ]
        if (
            query.text in surface[start : end + max(len(query.text) - 1, 0)]  # it may run on into the next phrases
            and (not query.lemma or query.lemma in map(folded, lemmas_of(phrase)))
            and (not query.relation or asked)
            and (not query.exophor or any(_is_exophor(target, query.exophor) for target in asked))
        ):
            yield Hit(state, phrase, slots)


def _is_exophor(target: Target, name: str) -> bool:
    """`不特定:人` finds the numbered ones too, and `不特定:人1` finds `不特定:人１`."""
    own = folded(target.text)
    return target.phrase is None and name in (own, split_exophor(own)[0])
