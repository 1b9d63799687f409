import qspec
from tests.benchmarks import harness
from tests.benchmarks.harness import Figure, baseline, side_by_side

DEVICE = "fake_brisbane"


def figures():
    ours, theirs = side_by_side(
        harness.qspec("run", "specs/magic_square.yaml", "--backend", DEVICE, "--shots", 4000),
        baseline("magic_square_qiskit.py", DEVICE, 4000),
        repeats=3,
    )
    ratio = theirs.seconds / ours.seconds
    yield Figure("4,000 shots, times faster", ratio, at_least=5, detail=f"{ours}; {theirs}")
    for spec, least in (("magic_square", 0.93), ("magic_square_pauli", 0.945)):
        report = qspec.run(spec, backend=DEVICE, shots=1_000_000, seed=1)
        rate = report.cases[0].game.overall.rate
        gates = max(circuit.two_qubit_gates for circuit in report.circuits)
        yield Figure(f"{spec}, win rate", rate, at_least=least, detail=f"{rate:.4f}")
        yield Figure(f"{spec}, most two-qubit gates", gates, at_most=7)
