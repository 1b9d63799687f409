import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.harness import ROOT, Figure, qspec


def megabytes(process):
    """Of the command and its workers together."""
    try:
        return sum(one.memory_info().rss for one in (process, *process.children())) / 2**20
    except psutil.NoSuchProcess:
        return 0


def figures():
    with tempfile.TemporaryDirectory() as folder:
        for number in range(200):
            steps = f"[h q, rz({number % 3}) q, dot q, h q, measure q -> m]"
            Path(folder, f"{number}.yaml").write_text(f"qspec: 1\nprogram: {steps}\n")
        command, started, peak = (
            qspec("grade", "07_secret_string", folder, "--jobs", 2),
            time.perf_counter(),
            0,
        )
        with psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, megabytes(process))
                time.sleep(0.05)
    assert process.returncode == 1
    yield Figure("200 solutions, seconds", time.perf_counter() - started, at_most=30)
    yield Figure("200 solutions, MB", peak, at_most=500)
