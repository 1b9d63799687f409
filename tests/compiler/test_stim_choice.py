"""Stim runs a program for what it does, exactly, whatever its gates are called."""

import pytest

import qspec
from tests.support import assert_sampled_from, distribution, puzzle

CONTROLLED_S = ["t q", "cx q[0], q[1]", "tdg q[1]", "cx q[0], q[1]"]


@pytest.mark.parametrize(
    ("steps", "backend"),
    [
        (["rz(pi/2) q"], "stim"),
        (["rz(1.5707963267948966) q"], "stim"),
        (["t q", "t q"], "stim"),
        (["p(pi/5) q", "p(3*pi/10) q"], "stim"),
        (CONTROLLED_S * 2, "stim"),
        (CONTROLLED_S, "aer"),
        (["rz(pi/2 + 1e-6) q"], "aer"),
        (["rz(0.4) q"], "aer"),
        (["reset q", "prepare (|00> - i * |11>) / sqrt(2) -> q"], "stim"),
        (["reset q", "prepare (|00> + exp(1e-4i) * |11>) / sqrt(2) -> q"], "aer"),
        (["reset q", "prepare cos(0.78) * |00> + sin(0.78) * |11> -> q"], "aer"),
    ],
)
def test_auto(steps, backend):
    spec = puzzle(["h q", *steps, "h q", "measure q -> m"], 2)
    assert qspec.run(spec, shots=10).backend == backend
    assert_sampled_from(distribution(spec, "auto"), distribution(spec, optimize=False))


@pytest.mark.parametrize("name", ["magic_square", "magic_square_gates"])
def test_the_measurement_pass_leaves_one_entangling_gate_to_a_player(name):
    report = qspec.run(name, shots=500, seed=1)
    assert (report.backend, report.verdict) == ("stim", "pass")
    assert {circuit.two_qubit_gates for circuit in report.circuits} == {2 + 1 + 1}
    assert qspec.run(name, shots=10, optimize=False).backend == "aer"
    with_pass, without = (qspec.run(name, backend="exact", optimize=on) for on in (True, False))
    for first, second in zip(with_pass.circuits, without.circuits, strict=True):
        assert first.counts.as_text() == pytest.approx(second.counts.as_text())


def test_the_measurement_pass_keeps_the_entanglement_that_a_puzzle_is_about():
    spec = puzzle(["ry(pi/2) q[0]", "cx q[0], q[1:]", "t q[2]", "measure q -> m"], 3)
    report = qspec.run(spec, shots=10)
    assert (report.backend, report.circuits[0].two_qubit_gates) == ("stim", 2)


def test_outcomes_of_the_second_row_and_third_column():
    circuit = qspec.run("magic_square", backend="exact").circuits[5]
    outcomes = ["0000", "0010", "0101", "0111", "1001", "1011", "1100", "1110"]
    assert circuit.label == "a=2, b=3"
    assert circuit.counts.as_text() == pytest.approx(dict.fromkeys(outcomes, 1 / 8))
