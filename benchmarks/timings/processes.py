"""Timing a process from its start to its end."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness.site import ROOT, Site, command_line

# A process inherits its parent's peak of memory, so a small one stands between.
_WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # at the peak


def cost_of(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Cost:
    line = [sys.executable, "-S", "-c", _WATCH, *command]
    done = subprocess.run(line, env=environment, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return Cost(*map(float, done.stdout.split()))


def command(site: Site, *arguments: str | Path) -> Cost:
    return cost_of(command_line(*arguments), site.environment)


def step_line(*arguments: str | Path) -> tuple[str, ...]:
    """The `tenioha` arguments that do one of benchmarks.timings.steps."""
    return "shell", "--no-imports", "-c", f"from benchmarks.timings.steps import do; do(*{list(map(str, arguments))})"


def step(site: Site, *arguments: str | Path) -> Cost:
    return command(site, *step_line(*arguments))
