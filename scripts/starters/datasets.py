"""Turns the corpora and the unlabelled text into the batch files of a work directory."""

import gzip
import json
import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.harness.splits import gold
from pas_core.document import Document
from pas_core.scorers.interface import silent
from pas_core.scorers.neural.encoding import describe
from pas_core.scorers.neural.head.network import FIRST_PASS
from pas_core.scorers.neural.learning.loss import honorifics_in, lessons, relations_of
from pas_core.scorers.neural.learning.training import split_holdout
from pas_core.scorers.neural.windows import windows
from pas_core.slots import Labels
from pas_core.text.drafts import Text
from pas_core.text.pipeline import load_parser
from scripts.starters.batches import (
    MASK_TOKEN_ID,
    Instance,
    TrainingBatch,
    build_batches,
    create_instance,
    load_tokenizer,
)
from scripts.starters.recipe import STUDENT_BATCH_SIZE, TEACHER_BATCH_SIZE

_KWDLC_REPEATS = 2  # web text is closer than WAC's to what projects annotate
_BATCHING_COUNT = 3  # different groupings of the gold instances
_MIN_TOKEN_COUNT = 2
_SPECIAL_TOKEN_IDS = (0, 1, 2, 3, MASK_TOKEN_ID)
_JAPANESE_CHARACTER = re.compile("[\u3041-\u30ff\u4e00-\u9fff]")
_SYMBOL = re.compile("[\u2190-\u33ff\U0001f000-\U0001faff]")


class DatasetInfo(NamedTuple):
    relations: list[str]
    honorific_count: int
    vocabulary: list[int]  # the token ids that a pruned vocabulary keeps, ascending


def prepare_gold(kwdlc: Path, wac: Path, unlabelled_file: Path, work_directory: Path) -> None:
    """Write the batches of both train splits. KWDLC's calibration documents are held out."""
    kwdlc_examples, holdout_examples = split_holdout(gold(kwdlc))
    wac_examples = gold(wac)
    examples = kwdlc_examples + wac_examples
    relations = list(dict.fromkeys([*FIRST_PASS, *relations_of(labels for _, labels in examples)]))
    instances = _create_gold_instances(kwdlc_examples, relations) * _KWDLC_REPEATS
    instances += _create_gold_instances(wac_examples, relations)

    rng = random.Random(0)
    for batch_size in (TEACHER_BATCH_SIZE, STUDENT_BATCH_SIZE):
        batches = [batch for _ in range(_BATCHING_COUNT) for batch in build_batches(instances, batch_size, rng)]
        torch.save(batches, work_directory / f"gold-{batch_size}.pt")
    holdout = _create_gold_instances(holdout_examples, relations)
    torch.save(list(build_batches(holdout, TEACHER_BATCH_SIZE, rng)), work_directory / "holdout.pt")
    # Students also learn the teachers' distributions on the gold text.
    without_gold = [instance._replace(gold=None) for instance in instances]
    torch.save(list(build_batches(without_gold, STUDENT_BATCH_SIZE, rng)), work_directory / "unlabelled-train.pt")

    texts = ["".join(phrase.surface for phrase in document.phrases) for document, _ in examples]
    texts += [passage.replace("\n", "") for passage in read_passages(unlabelled_file)]
    honorific_count = honorifics_in([instance.gold for instance in instances if instance.gold])
    info = {"relations": relations, "honorific_count": honorific_count, "vocabulary": select_vocabulary(texts)}
    (work_directory / "dataset.json").write_text(json.dumps(info), encoding="utf-8")


def prepare_unlabelled(unlabelled_file: Path, work_directory: Path, shard_index: int, shard_count: int) -> None:
    """Parse one shard of the unlabelled text, and write its batches."""
    passages = read_passages(unlabelled_file)[shard_index::shard_count]
    drafts = (Text(f"passage{index}", passage).draft() for index, passage in enumerate(passages))
    instances = [
        create_instance(document, window)
        for document, _ in load_parser().parse(drafts, silent)
        for window in windows(describe(document))
    ]
    batches = list(build_batches(instances, STUDENT_BATCH_SIZE, random.Random(shard_index)))
    torch.save(batches, work_directory / f"unlabelled-{shard_index}.pt")


def load_info(work_directory: Path) -> DatasetInfo:
    info = json.loads((work_directory / "dataset.json").read_text(encoding="utf-8"))
    return DatasetInfo(info["relations"], info["honorific_count"], info["vocabulary"])


def load_batches(work_directory: Path, pattern: str) -> list[TrainingBatch]:
    """Load the pickled batches that `prepare_gold` and `prepare_unlabelled` wrote."""
    return [batch for file in sorted(work_directory.glob(pattern)) for batch in torch.load(file, weights_only=False)]


def read_passages(unlabelled_file: Path) -> list[str]:
    with gzip.open(unlabelled_file, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def select_vocabulary(texts: Sequence[str]) -> list[int]:
    """Return the ids of the tokens that are frequent in `texts`, or that other Japanese text may need."""
    tokenizer = load_tokenizer().backend_tokenizer
    encodings = tokenizer.encode_batch_fast(texts)
    counts = np.bincount(np.concatenate([encoding.ids for encoding in encodings]))
    frequent_ids = np.flatnonzero(counts >= _MIN_TOKEN_COUNT).tolist()
    japanese_ids = [token_id for token, token_id in tokenizer.get_vocab().items() if _is_japanese(token.lstrip("▁"))]
    return sorted({*_SPECIAL_TOKEN_IDS, *frequent_ids, *japanese_ids})


def _is_japanese(token: str) -> bool:
    """Accept single symbols, and cp932 tokens that are one character or contain kana or kanji."""
    if token.encode("cp932", "ignore").decode("cp932") != token:
        return bool(_SYMBOL.fullmatch(token))
    return len(token) <= 1 or bool(_JAPANESE_CHARACTER.search(token))


def _create_gold_instances(examples: Iterable[tuple[Document, Labels]], relations: Sequence[str]) -> list[Instance]:
    return [
        create_instance(document, lesson.window, lesson)
        for document, labels in examples
        for lesson in lessons(describe(document), labels, relations)
    ]
