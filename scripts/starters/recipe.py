"""The pretrained encoders and the hyperparameters of each training stage."""

from dataclasses import dataclass, replace
from pathlib import Path

from huggingface_hub import hf_hub_download


@dataclass(frozen=True)
class PretrainedEncoder:
    name: str
    revision: str
    depth: int  # number of layers kept, from the bottom

    def download_file(self, file_name: str) -> Path:
        return Path(hf_hub_download(self.name, file_name, revision=self.revision))


XLMR_LARGE = PretrainedEncoder("FacebookAI/xlm-roberta-large", "c23d21b0620b635a76227c604d44e43a9f0ee389", 20)
# MiniLM has XLM-R's tokenizer, so its token states align with the teachers'.
MINILM = PretrainedEncoder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 12
)

# Batch sizes, in base phrases.
TEACHER_BATCH_SIZE = 1200
STUDENT_BATCH_SIZE = 6000


@dataclass(frozen=True)
class Stage:
    encoder: PretrainedEncoder
    step_count: int
    encoder_learning_rate: float
    seed: int
    head_learning_rate: float = 1.5e-3
    lora_rank: int = 0  # 0 fine-tunes all transformer weights
    uses_muon: bool = True  # for the encoder's matrices; otherwise AdamW
    weight_decay: float = 0.1
    prunes_vocabulary: bool = False  # also makes the token embeddings trainable
    mask_rate: float = 0.1
    encoder_dropout: float = 0.1
    head_dropout: float = 0.2
    initial_stage: str | None = None  # the stage whose checkpoint this one continues
    teachers: tuple[str, ...] = ()
    gold_share: float = 1.0  # the other steps learn the teachers' distributions
    state_loss_weight: float = 0.0  # initial weight of regressing the first teacher's token states

    @property
    def batch_size(self) -> int:
        return STUDENT_BATCH_SIZE if self.teachers else TEACHER_BATCH_SIZE


_FULL_TEACHER = Stage(XLMR_LARGE, 2600, 2.5e-5, seed=0, uses_muon=False, weight_decay=0.01)
_TEACHERS = {
    "teacher-full-1": _FULL_TEACHER,
    "teacher-full-2": replace(_FULL_TEACHER, encoder_learning_rate=3.5e-5, seed=1),
    "teacher-lora": Stage(XLMR_LARGE, 2600, 1e-3, seed=2, lora_rank=32),
}
STAGES = {
    **_TEACHERS,
    "accurate": Stage(
        XLMR_LARGE,
        1600,
        8e-4,
        seed=3,
        head_learning_rate=1e-3,
        lora_rank=32,
        mask_rate=0.08,
        encoder_dropout=0.05,
        head_dropout=0.1,
        initial_stage="teacher-lora",
        teachers=tuple(_TEACHERS),
        gold_share=0.1,
    ),
    "fast": Stage(
        MINILM,
        40_000,
        5e-4,
        seed=4,
        weight_decay=0.03,
        prunes_vocabulary=True,
        mask_rate=0.08,
        encoder_dropout=0.04,
        head_dropout=0.09,
        teachers=tuple(_TEACHERS),
        gold_share=0.05,
        state_loss_weight=3.0,
    ),
}
