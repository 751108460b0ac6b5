"""Read the rows that annotation.state resolves. A loaded state is a snapshot: load it again after a write."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from annotation.models import Attempt, Document, Judgement, ProposalSet, Reading, Stage, Use
from annotation.state import DocumentRows, DocumentState, parse_knp
from pas_core import document as core
from pas_core.batching import chunks
from pas_core.relations import Layer


def parse_document(document: Document) -> core.Document:
    """Return the parsed text of `document`, without loading its judgements and proposals."""
    return parse_knp(document.knp_at(document.syntax_revision), document.name)


def load_document_state(document: Document) -> DocumentState:
    """Return the state of `document`. Its columns are used as they are in memory."""
    return _load_states([document])[document.pk]


def load_document_states(document_ids: Sequence[int]) -> Iterator[DocumentState]:
    """Yield states in the order of `document_ids`, with a few queries for each chunk. Skip deleted documents."""
    for chunk in chunks(document_ids):
        documents = Document.objects.filter(pk__in=chunk)
        states = _load_states(list(documents.select_related("text")))
        revisions = dict(documents.values_list("pk", "syntax_revision"))
        for document_id in chunk:
            if document_id not in states or document_id not in revisions:
                continue
            if revisions[document_id] == states[document_id].document.syntax_revision:
                yield states[document_id]
            else:  # a syntax edit renumbered its phrases between two queries, so its rows are inconsistent
                yield from load_document_states([document_id])


def lock_unchanged(states: Sequence[DocumentState]) -> list[DocumentState]:
    """Lock the documents until the commit, and return the `states` whose document exists with the same syntax.

    Call it before writing to their project. `judge` locks in that order, so the reverse order could deadlock with it.
    """
    rows = Document.objects.select_for_update().filter(pk__in=[state.document.pk for state in states]).order_by("pk")
    revisions = dict(rows.values_list("pk", "syntax_revision"))
    return [state for state in states if revisions.get(state.document.pk) == state.document.syntax_revision]


def _load_states(documents: Sequence[Document]) -> dict[int, DocumentState]:
    document_ids = [document.pk for document in documents]
    judgements = _load_judgements(document_ids)
    finished_readings = _load_finished_readings(documents)
    finished_layers = _load_finished_layers(documents)
    proposal_sets = ProposalSet.objects.in_bulk(document_ids)
    return {
        document.pk: DocumentState(
            DocumentRows(
                document=document,
                knp=document.knp_at(document.syntax_revision),
                sidecar_record=document.text.record,
                judgements=judgements.get(document.pk, []),
                finished_readings=finished_readings.get(document.pk, []),
                finished_layers_by_user=finished_layers.get(document.pk, {}),
                proposal_set=proposal_sets.get(document.pk),
            )
        )
        for document in documents
    }


def _load_judgements(document_ids: Sequence[int]) -> Mapping[int, list[Judgement]]:
    judgements = defaultdict(list)
    for judgement in Judgement.objects.filter(document__in=document_ids).in_order():
        judgements[judgement.document_id].append(judgement)
    return judgements


def _load_finished_readings(documents: Sequence[Document]) -> Mapping[int, list[Reading]]:
    compared_ids = [document.pk for document in documents if document.stage == Stage.COMPARED]
    readings = defaultdict(list)
    for reading in Reading.objects.filter(document__in=compared_ids, layer_flags__gt=0).select_related("annotator"):
        readings[reading.document_id].append(reading)
    return readings


def _load_finished_layers(documents: Sequence[Document]) -> Mapping[int, dict[int, Layer]]:
    """Return the layers that each user has finished in the private `documents`, by document id and user id."""
    practice_ids = [document.pk for document in documents if document.use == Use.PRACTICE]
    sealed_ids = [document.pk for document in documents if document.is_private and document.use != Use.PRACTICE]
    columns = "document", "annotator", "layer_flags"
    attempts = Attempt.objects.filter(document__in=practice_ids).values_list(*columns)
    readings = Reading.objects.filter(document__in=sealed_ids).values_list(*columns)
    layers: dict[int, dict[int, Layer]] = defaultdict(dict)
    for document_id, user_id, layer_flags in (*attempts, *readings):
        layers[document_id][user_id] = Layer(layer_flags)
    return layers
