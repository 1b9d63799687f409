"""Claims on states, and noise steps, against `qiskit.quantum_info`."""

import random

import numpy as np
import pytest
from qiskit.circuit.library import get_standard_gate_name_mapping
from qiskit.quantum_info import (
    DensityMatrix,
    Kraus,
    Pauli,
    partial_trace,
    random_statevector,
    state_fidelity,
)

import qspec
from tests.support import puzzle

X, Y, Z = (Pauli(letter).to_matrix() for letter in "XYZ")
KRAUS = {
    "bit_flip": lambda p: [np.sqrt(1 - p) * np.eye(2), np.sqrt(p) * X],
    "phase_flip": lambda p: [np.sqrt(1 - p) * np.eye(2), np.sqrt(p) * Z],
    "depolarize": lambda p: [np.sqrt(1 - p) * np.eye(2), *(np.sqrt(p / 3) * m for m in (X, Y, Z))],
    "damp": lambda p: [np.diag([1, np.sqrt(1 - p)]), np.array([[0, np.sqrt(p)], [0, 0]])],
}


def noisy_program(rng, is_clifford):
    steps, state = [], DensityMatrix.from_label("000")
    gates = ["h", "h", "s", "sx", "cx", "cx", "cz", *["t", "ch"] * (not is_clifford)]
    for _ in range(10):
        for name in rng.choices(gates, k=2):
            gate = get_standard_gate_name_mapping()[name]
            qubits = rng.sample(range(3), gate.num_qubits)
            steps.append(f"{name} " + ", ".join(f"q[{k}]" for k in qubits))
            state = state.evolve(gate, qubits)
        noise, qubit, p = (
            rng.choice(list(KRAUS)[: 4 - is_clifford]),
            rng.randrange(3),
            rng.randrange(8) / 100,
        )
        steps.append(f"{noise}({p}) q[{qubit}]")
        state = state.evolve(Kraus(KRAUS[noise](p)), [qubit])
    return steps, state


def spelt(state):
    terms = state.reverse_qargs().to_dict().items()
    return " + ".join(f"({a.real:.17f} + {a.imag:.17f} * i) * |{label}>" for label, a in terms)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("backend", ["exact", "aer", "stim"])
def test_random_noisy_programs(backend, seed):
    rng = random.Random(seed)
    steps, state = noisy_program(rng, is_clifford=backend == "stim" or seed == 3)
    truths = {}
    for _ in range(3):
        letters = "".join(rng.choices("IXYZ", k=3))
        truths[f'expval("{letters}", q)'] = state.expectation_value(Pauli(letters[::-1])).real
    for operand, others in (("q", []), ("q[0] + q[2]", [1]), ("q[1]", [0, 2])):
        target = random_statevector(8 >> len(others), seed=seed)
        truths[f"fidelity({operand}, {spelt(target)})"] = state_fidelity(
            partial_trace(state, others), target
        )
    truths["fidelity(q[:2], (|00> + |11>) / sqrt(2))"] = state_fidelity(
        partial_trace(state, [2]), np.array([1, 0, 0, 1]) / np.sqrt(2)
    )
    spec = puzzle(steps, 3, figures={f"f{k}": figure for k, figure in enumerate(truths)})
    (case,) = qspec.run(spec, backend=backend, shots=4000, seed=seed).cases
    for figure, truth in zip(case.figures, truths.values(), strict=True):
        assert figure.value == pytest.approx(truth, abs=1e-9 if backend == "exact" else 0.07)
        low, high = figure.interval or (truth, truth)
        assert low - 1e-12 <= truth <= high + 1e-12


def test_observables_share_circuits():
    claims = [
        f'expval("{p}", q) == {v}'
        for p, v in {"ZI": 0, "IZ": 0, "ZZ": 1, "XX": 1, "-YY": 1}.items()
    ]
    report = qspec.run(puzzle(["h q[0]", "cx q[0], q[1]"], 2, expect=claims), seed=1)
    assert (report.verdict, report.backend, len(report.circuits)) == ("pass", "stim", 4)


@pytest.mark.parametrize("backend", ["exact", "aer"])
def test_states_average_over_draws_and_take_given(backend):
    claims = [
        "fidelity(q[1], cos(t / 2) * |0> + sin(t / 2) * |1>) == 1",
        'expval("Z", q[1]) == (1 + cos(1) + cos(2)) / 3',
        'expval("Z", q[1], given=t == 1) == cos(1)',
        "fidelity(q[0], |1>, given=m == 1) == 1",
        'sum(expval(p, q[0]) for p in "XZ") == 0',
        "P(m == 1) == 1/2",
    ]
    spec = puzzle(
        ["h q[0]", "measure q[0] -> m", "ry(t) q[1]"], 2, draw="t in range(3)", expect=claims
    )
    report = qspec.run(spec, backend=backend, seed=1)
    assert [claim.verdict for claim in report.claims] == ["pass"] * 6
    assert sum(report.cases[0].histograms[0].shares.values()) == pytest.approx(1)


def test_a_wide_state_on_stim():
    claims = [
        'expval("X" * 200, q) == 1',
        "fidelity(q[0] + q[199], (|00> + |11>) / sqrt(2)) == 1/2",
    ]
    spec = puzzle(["h q[0]", "cx q[0], q[1:]"], 200, expect=claims)
    assert qspec.run(spec, backend="stim", seed=1).verdict == "pass"


def test_on_a_device_the_undoing_cancels_nothing():
    spec = puzzle(
        ["h q[0]", "cx q[0], q[1]"], 2, expect="fidelity(q, (|00> + |11>) / sqrt(2)) > 0.8"
    )
    report = qspec.run(spec, backend="fake_manila", seed=1)
    assert (report.verdict, report.circuits[1].two_qubit_gates) == ("pass", 2)
    assert report.claims[0].value < 1


def test_a_device_refuses_noise_and_data_shows_no_state(cli, tmp_path):
    refused = cli("run", "repetition_code", "--backend", "fake_manila")
    assert (refused.code, "`bit_flip` is simulated noise" in refused.err) == (2, True)
    assert cli("compile", "repetition_code", "--to", "qasm3", "-o", tmp_path).code == 2
    assert "bit_flip(0.1)" in cli("draw", "repetition_code").out
    claims = qspec.judge("teleportation", [{"m": "01"}]).claims
    assert [(c.verdict, c.note) for c in claims] == [
        ("inconclusive", "the data does not show the state")
    ]


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("fidelity(q, |0>) == 1", "for 1 qubit, not 2"),
        ('expval("XQ", q) == 1', "not a Pauli"),
        ("fidelity(m, |0>) == 1", "not a register of qubits"),
        ("fidelity(q[0] + q[0], |00>) == 1", "twice"),
        ("fidelity(q[0], |0> if m else |1>) == 1", "cannot depend on a measurement"),
        ("fidelity(2 * q, |0>) == 1", "expected qubits"),
        ("fidelity(q) == 1", "not the arguments"),
        ("P(q == 0) == 1", "is qubits"),
    ],
)
def test_bad_claims(claim, words):
    with pytest.raises(qspec.SpecError, match=words):
        qspec.run(puzzle("measure q[0] -> m", 2, expect=claim))


def test_an_author_s_names_come_first():
    spec = puzzle(
        ["damp q", "measure q -> m"],
        1,
        let={"fidelity(a, b)": "a * b"},
        unitaries={"damp": {"on": {"a": 1}, "do": "x a"}},
        expect="P(m == 1) == fidelity(1, 1)",
    )
    assert qspec.run(spec, backend="exact").verdict == "pass"
