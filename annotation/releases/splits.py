"""Which documents of a release are for training, and which for dev and test."""

from collections import Counter

from annotation.corpus.exporting import documents_in
from annotation.corpus.rendering import Form
from annotation.corpus.splits import FIXED_SPLITS, FixedSplits, Membership, reserve_texts
from annotation.models import Document, Project, Release, Split
from annotation.models.splits import TrainedText


def are_splits_fixed(project: Project) -> bool:
    return project.reserved_texts.filter(split__in=FIXED_SPLITS).exists()


def split_documents(project: Project, extend: bool) -> dict[int, Split]:
    """Map each complete document's id to its split.

    A text never leaves dev or test, and once both have some, none joins them unless `extend` is set. Evaluation
    documents that are in neither are held out, and so is any further copy of a reserved text.
    """
    fixed = FixedSplits(project)
    sizes = Counter(fixed.by_copy.values())
    is_open = extend or not all(sizes[split] for split in FIXED_SPLITS)
    evaluation_keys = Document.objects.filter(project=project, is_evaluation=True).values("text_key")
    trained = TrainedText.objects.filter(project=project, text_key__in=evaluation_keys)
    trained_keys = set(trained.values_list("text_key", flat=True))

    documents = documents_in(project, Form.COMPLETE)
    train_ids = set(documents.exclude_held_out().values_list("pk", flat=True))
    rows = list(documents.order_by("-is_evaluation", "digest").values_list("pk", "name", "is_evaluation", "text_key"))
    listed_keys = {text_key for _, name, _, text_key in rows if (text_key, name) in fixed.by_copy}
    splits = {}
    for pk, name, is_evaluation, text_key in rows:
        if (text_key, name) in fixed.by_copy:
            splits[pk] = fixed.by_copy[text_key, name]
        elif text_key in listed_keys:
            splits[pk] = Split.HELD_OUT
        elif text_key in fixed.by_text:  # it replaces the copy that had this text in dev or test
            splits[pk] = fixed.by_text[text_key]
            listed_keys.add(text_key)
        elif is_evaluation and is_open and text_key not in trained_keys:
            splits[pk] = min(FIXED_SPLITS, key=sizes.__getitem__)
            sizes[splits[pk]] += 1
            listed_keys.add(text_key)
        else:
            splits[pk] = Split.TRAIN if pk in train_ids else Split.HELD_OUT
    return splits


def reserve_released_texts(release: Release) -> None:
    """Reserve the texts that the saved `release` has outside train. Call it in the transaction that saves it."""
    project = Project.objects.select_for_update(no_key=True).get(pk=release.project_id)
    fixed_keys = project.reserved_texts.filter(split__in=FIXED_SPLITS).values("text_key")
    entries = release.entries.exclude(split=Split.TRAIN).exclude(text_key__in=fixed_keys)
    reserve_texts(project, map(Membership._make, entries.values_list("text_key", "name", "split")))
