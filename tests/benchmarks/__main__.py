"""Runs every `bench_*.py`, or those named: python -m tests.benchmarks [magic_square ...]"""

import compileall
import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import ROOT

available = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
# An installed package has its bytecode compiled, as the baselines' libraries do.
compileall.compile_dir(ROOT / "qspec", quiet=1)
missed = 0
for name in sys.argv[1:] or available:
    print(name, flush=True)
    for figure in import_module(f"tests.benchmarks.bench_{name}").figures():
        print(f"  {figure}", flush=True)
        missed += not figure.met
sys.exit(bool(missed))
