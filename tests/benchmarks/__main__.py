"""Runs every `bench_*.py`, or those named: python -m tests.benchmarks [magic_square ...]"""

import sys
from importlib import import_module
from pathlib import Path

available = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
missed = 0
for name in sys.argv[1:] or available:
    print(name, flush=True)
    for figure in import_module(f"tests.benchmarks.bench_{name}").figures():
        print(f"  {figure}", flush=True)
        missed += not figure.met
sys.exit(bool(missed))
