"""What a document's tags mean: whose work they are, and whether a missing one says "no argument"."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from pas_core.corpus.coverage import MIN_GAP_VERBS, count_verbs_after_tagged_first_sentence, find_unannotated_layers
from pas_core.corpus.files import Format
from pas_core.corpus.sidecar import FORMAT, Record, SlotRecord, digest
from pas_core.corpus.sources import Corpus, Entry
from pas_core.document import Document
from pas_core.knp.case_features import feature_slots
from pas_core.knp.marks import Rels, is_marked_unfit, read_mark
from pas_core.relations import ALL_LAYERS, NO_LAYERS, Layer, layer_of
from pas_core.scorers.interface import Scorer
from pas_core.slots import Labels, SlotKey, Slots


class Reason(StrEnum):
    ASKED = "as asked"
    SIDECAR = "slot by slot, as the sidecar says"
    MARK = "as Tenioha's mark in the headers says"
    KWJA = "they are KWJA's output"
    FEATURES = "they are KNP's output"
    TAGS = "they have tags"
    MISSING_LAYERS = "their tags cover only some layers"
    FIRST_SENTENCE = "only their first sentence has tags"
    NO_TAGS = "they have no tags, so every slot is unjudged"


class Decision(NamedTuple):
    rels: Rels
    reason: Reason
    record: Record | None = None
    unannotated_layers: Layer = NO_LAYERS  # inferred from the tags


class Meaning(NamedTuple):
    labels: Labels
    guesses: Slots


def decide(document: Document, asked: Rels | None = None, record: Record | None = None) -> Decision:
    if record and asked in (None, record["rels"]):
        return Decision(Rels(record["rels"]), Reason.SIDECAR, record)
    if asked:
        return Decision(asked, Reason.ASKED)
    if mark := read_mark(document):
        return Decision(mark.rels, Reason.MARK)
    if not document.slots:
        if feature_slots(document):
            return Decision(Rels.PROPOSALS, Reason.FEATURES)
        return Decision(Rels.PARTIAL, Reason.NO_TAGS)
    return Decision(Rels.PROPOSALS, Reason.KWJA) if is_from_kwja(document) else Decision(Rels.GOLD, Reason.TAGS)


def decide_entries(
    corpus: Corpus, asked: Rels | None = None, scorer: Scorer | None = None
) -> Iterator[tuple[Entry, Decision]]:
    """Apply `decide` to each entry, and limit the default of gold to the layers that were evidently annotated."""

    def decide_entry(entry: Entry) -> tuple[Entry, Decision]:
        is_knp = corpus.formats[entry.file] is Format.KNP
        return entry, decide(entry.document, asked if is_knp else None, corpus.sidecars.find(entry.document.knp))

    decided = map(decide_entry, corpus.entries(scorer))
    inferred = find_unannotated_layers(
        decided, lambda pair: pair[0].document, lambda pair: pair[1].reason is Reason.TAGS
    )
    for (entry, decision), layers in inferred:
        has_core_cases = decision.reason is Reason.TAGS and Layer.CORE not in layers
        if has_core_cases and count_verbs_after_tagged_first_sentence(entry.document) >= MIN_GAP_VERBS:
            yield entry, Decision(Rels.PARTIAL, Reason.FIRST_SENTENCE)
        elif layers:
            yield entry, Decision(Rels.PARTIAL, Reason.MISSING_LAYERS, _make_record(entry.document, ~layers), layers)
        else:
            yield entry, decision


def _make_record(document: Document, complete: Layer) -> Record:
    """Make the sidecar record that says what the unmarked text cannot: which of its layers are complete."""
    return Record(
        format=FORMAT,
        project="",
        document=document.name,
        file="",
        sha256=digest(document.knp),
        rels=Rels.PARTIAL.value,
        complete=complete.names,
        slots=[],
    )


def is_from_kwja(document: Document) -> bool:
    return any(" kwja:" in document.lines[sentence.line] for sentence in document.sentences)


def tagged_slots(document: Document) -> Slots:
    """The arguments that the text states. KNP's features count unless they stand beside tags, or Tenioha wrote it."""
    return document.slots if document.slots or read_mark(document) else feature_slots(document)


def interpret(document: Document, rels: Rels, record: Record | None = None) -> Meaning:
    if rels is Rels.IGNORE:
        return Meaning(Labels(), {})
    slots = tagged_slots(document)
    if rels is Rels.GOLD:
        complete = ALL_LAYERS
    elif record:
        complete = Layer.from_names(record["complete"])
    else:
        mark = read_mark(document)
        complete = mark.complete if mark and mark.rels is rels else NO_LAYERS
    judged = {
        key: targets for key, targets in slots.items() if rels is not Rels.PROPOSALS or layer_of(key[1]) in complete
    }
    for key, origin in recorded_slots(document, record).items():
        if origin["status"] != "proposed":
            judged[key] = slots.get(key, ())
    return Meaning(Labels(judged, complete), {key: targets for key, targets in slots.items() if key not in judged})


def labelled_documents(corpus: Corpus, asked: Rels | None = None) -> Iterator[tuple[Document, Labels]]:
    """Yield each document with its labels. A document that is marked as unfit has none."""
    for (_, document, _), decision in decide_entries(corpus, asked):
        rels = Rels.IGNORE if is_marked_unfit(document) else decision.rels
        yield document, interpret(document, rels, decision.record).labels


def recorded_slots(document: Document, record: Record | None) -> dict[SlotKey, SlotRecord]:
    if record is None:
        return {}
    phrases = {document.address(phrase.index): phrase.index for phrase in document.phrases}
    return {
        (phrases[slot["sid"], slot["id"]], slot["relation"]): slot
        for slot in record["slots"]
        if (slot["sid"], slot["id"]) in phrases
    }
