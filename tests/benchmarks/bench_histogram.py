import tempfile
from pathlib import Path

from tests.benchmarks.harness import ROOT, Figure, qspec, side_by_side

WIDE = ROOT / "tests" / "inputs" / "wide_histogram.yaml"


def figures():
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder, "bare.yaml")
        bare.write_text(f"{WIDE.read_text()}\nshow: []\n")
        shown, hidden = side_by_side(
            *(qspec("run", spec, "--backend", "exact", "--set", "n=22") for spec in (WIDE, bare))
        )
    yield Figure(
        "a histogram of 22 bits, times as long as none",
        shown.seconds / hidden.seconds,
        at_most=1.3,
        detail=f"{shown}; {hidden}",
    )
