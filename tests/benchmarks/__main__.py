"""Runs every `bench_*.py`, or those named: python -m tests.benchmarks [magic_square ...]"""

import compileall
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import ROOT


def misses_a_target(name):
    print(name, flush=True)
    missed = False
    for figure in import_module(f"tests.benchmarks.bench_{name}").figures():
        print(f"  {figure}", flush=True)
        missed |= not figure.met
    return missed


if __name__ == "__main__":
    # An installed package has its bytecode compiled, as the baselines' libraries do.
    compileall.compile_dir(ROOT / "qspec", quiet=1)
    files = sorted(Path(__file__).parent.glob("bench_*.py"))
    names = sys.argv[1:] or [path.stem.removeprefix("bench_") for path in files]
    if len(names) == 1:
        sys.exit(misses_a_target(names[0]))
    # Each has a process of its own, because a child's peak memory starts from its parent's.
    sys.exit(max(subprocess.call([sys.executable, "-m", __package__, name]) for name in names))
