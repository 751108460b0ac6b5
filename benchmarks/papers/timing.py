"""Each system's commands, start-up included, against a bare encoder pass over KWDLC train."""

import tempfile
from pathlib import Path

from benchmarks.harness.markdown import table
from benchmarks.harness.splits import split_files
from benchmarks.harness.stopwatch import baseline_rate, copied, timed
from benchmarks.papers.study import WITH_PREFERENCES, Study


def speed(study: Study, baseline: Path) -> None:
    files = split_files(study.kwdlc, "train")
    with tempfile.TemporaryDirectory() as name:
        train = copied(files, Path(name, "train"))
        one_pass = len(files) / baseline_rate(baseline, train)
        rows = [("Baseline", "", "", f"{one_pass:.1f}", "1.0")]
        for method in ("ouchi2015", WITH_PREFERENCES, "yoshino2013"):
            model = Path(name, method)
            options = ["--preferences", str(study.preferences)] if method == WITH_PREFERENCES else []
            training = timed("train", train, "--out", model, "--system", method.partition("+")[0], *options)
            analysis = timed("analyze", train, "--model", model, "--out", model.with_suffix(".out"))
            ratios = f"{training / one_pass:.2f}", f"{one_pass / analysis:.1f}"
            rows.append((f"`{method}`", f"{training:.1f}", ratios[0], f"{analysis:.1f}", ratios[1]))
    table(("System", "`train`, seconds", "In passes", "`analyze`, seconds", "Times as fast"), *rows)
