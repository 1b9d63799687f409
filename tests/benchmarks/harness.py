"""Times whole processes, and records each figure against its target."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def met(self):
        return self.value <= self.at_most if self.at_least is None else self.value >= self.at_least

    def __str__(self):
        target = f"<= {self.at_most:g}" if self.at_least is None else f">= {self.at_least:g}"
        mark = "ok    " if self.met else "MISSED"
        return f"{mark} {self.name}: {self.value:.3g} (target {target})  {self.detail}"


def qspec(*arguments):
    return [sys.executable, "-m", "qspec", *map(str, arguments)]


def baseline(script, *arguments):
    return [sys.executable, str(Path(__file__).parent / "baselines" / script), *map(str, arguments)]


def side_by_side(*commands, repeats=5, exit_codes=(0,)):
    """The median cost of each command. They take turns, so a busy spell slows them alike."""
    rounds = [[_cost(command, exit_codes) for command in commands] for _ in range(repeats)]
    return [
        Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))
        for costs in zip(*rounds, strict=True)
    ]


def _cost(command, exit_codes):
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in exit_codes:
            errors.seek(0)
            raise RuntimeError(f"{command} exited {process.returncode}: {errors.read().decode()}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
