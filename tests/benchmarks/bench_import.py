import random
import tempfile
from pathlib import Path

from tests.benchmarks.harness import Figure, qspec, side_by_side

FORMS = {
    "OpenQASM 2": ("qasm", 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[20];\n'),
    "OpenQASM 3": ("qasm", 'OPENQASM 3.0;\ninclude "stdgates.inc";\nqubit[20] q;\n'),
    "Stim": ("stim", "I 19\n"),
}


def write_spec(folder, suffix, opening, gates):
    rng = random.Random(1)
    pair = "S {0}\nCX {0} {1}\n" if suffix == "stim" else "rz({2}) q[{0}];\ncx q[{0}], q[{1}];\n"
    body = (pair.format(*rng.sample(range(20), 2), rng.random()) for _ in range(gates // 2))
    Path(folder, f"{gates}.{suffix}").write_text(opening + "".join(body))
    (spec := Path(folder, f"{gates}.yaml")).write_text(
        f"qspec: 1\nkind: puzzle\ncircuits: {{c: {{file: {gates}.{suffix}}}}}\n"
        "registers: {q: {qubits: 20}}\nprogram: ['c q[::-1]', measure q -> m]\n"
    )
    return spec


def figures():
    for name, form in FORMS.items():
        with tempfile.TemporaryDirectory() as folder:
            specs = [write_spec(folder, *form, gates) for gates in (10_000, 100_000)]
            small, large = side_by_side(*(qspec("check", spec) for spec in specs), repeats=1)
        yield Figure(f"100,000 gates of {name}, seconds", large.seconds, at_most=10)
        yield Figure(f"100,000 gates of {name}, MB", large.megabytes, at_most=500)
        yield Figure("ten times the gates", large.seconds / small.seconds, at_most=10)
