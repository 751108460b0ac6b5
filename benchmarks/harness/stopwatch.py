"""Times whole commands, to set them against a baseline that is timed in the same run."""

import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

TENIOHA = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
BASELINE_HELP = "a script that prints its documents a second on a folder of KNP"
RATE_COLUMNS = ("Work", "Seconds", "Documents a second", "Against the baseline")


def timed(*arguments: str | Path) -> float:
    """The seconds that a `tenioha` command takes, loading included."""
    started = time.perf_counter()
    subprocess.run([*TENIOHA, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def baseline_rate(script: Path, knp: Path) -> float:
    return float(subprocess.check_output([sys.executable, script, knp]))


def copied(files: Sequence[Path], folder: Path) -> Path:
    folder.mkdir()
    for file in files:
        shutil.copy(file, folder)
    return folder


def rate_row(name: str, count: int, taken: float, baseline: float) -> tuple[str, ...]:
    rate = count / taken
    return f"{name}, {count:,} documents", f"{taken:.1f}", f"{rate:.1f}", f"{rate / baseline:.1f} times"
