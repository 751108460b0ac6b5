"""Rebuilds the distilled starters. Run the steps in the order listed, with one work directory."""

import argparse
import logging
import time
from pathlib import Path

import torch

from benchmarks.harness.splits import checkout
from pas_core.tuning import tune_process
from scripts.starters.datasets import prepare_gold, prepare_unlabelled
from scripts.starters.export import export_model
from scripts.starters.recipe import STAGES
from scripts.starters.training import train_stage

_UNLABELLED_HELP = "gzipped JSON lines, each with a passage as `text`"


def create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m scripts.starters", description=__doc__)
    parser.add_argument("work_directory", type=Path)
    steps = parser.add_subparsers(dest="step", required=True)

    prepare = steps.add_parser("prepare", help="batch the gold corpora, and select the vocabulary")
    prepare.add_argument("kwdlc", type=checkout)
    prepare.add_argument("wac", type=checkout)
    prepare.add_argument("unlabelled", type=Path, help=_UNLABELLED_HELP)

    parse = steps.add_parser("parse", help="parse and batch the unlabelled text; shards may run in parallel")
    parse.add_argument("unlabelled", type=Path, help=_UNLABELLED_HELP)
    parse.add_argument("--shard-index", type=int, default=0)
    parse.add_argument("--shard-count", type=int, default=1)

    train = steps.add_parser("train", help="train one stage; a student needs all the teachers")
    train.add_argument("stage", choices=STAGES)
    train.add_argument("--max-seconds", type=float, help="compress the schedule to end within this time")

    export = steps.add_parser("export", help="calibrate a student, and write it as a model directory")
    export.add_argument("stage", choices=[name for name, stage in STAGES.items() if stage.teachers])
    export.add_argument("kwdlc", type=checkout)
    export.add_argument("output_directory", type=Path)
    return parser


def main() -> None:
    tune_process()
    arguments = create_parser().parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("scripts").setLevel(logging.INFO)
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles a kernel for each batch shape
    work_directory = arguments.work_directory
    work_directory.mkdir(parents=True, exist_ok=True)
    match arguments.step:
        case "prepare":
            prepare_gold(arguments.kwdlc, arguments.wac, arguments.unlabelled, work_directory)
        case "parse":
            prepare_unlabelled(arguments.unlabelled, work_directory, arguments.shard_index, arguments.shard_count)
        case "train":
            train_stage(arguments.stage, work_directory, arguments.max_seconds and time.time() + arguments.max_seconds)
        case "export":
            export_model(arguments.stage, work_directory, arguments.kwdlc, arguments.output_directory)


if __name__ == "__main__":
    main()
