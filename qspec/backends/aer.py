"""Samples any circuit with Qiskit Aer."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from qiskit import QuantumCircuit, transpile
from qiskit.circuit import Instruction
from qiskit_aer import AerError, AerSimulator

from qspec import limits
from qspec.backends.base import Simulator, batch_sizes, simulated_qubits
from qspec.backends.costs import two_qubit_gates
from qspec.backends.counts import Counts, shots_at_once
from qspec.backends.gate_errors import with_gate_errors
from qspec.backends.qiskit_calls import Call, as_matrix, calls
from qspec.backends.qiskit_circuits import blank, extend, make_calls
from qspec.backends.qiskit_noise import aer_error, as_small_gates, readout_model
from qspec.backends.stim_program import as_cliffords
from qspec.circuits.oracles import is_cheaper_as_diagonal, oracle_diagonals
from qspec.diagnostics import BackendError, SpecError
from qspec.ir import (
    Barrier,
    BitRows,
    Channel,
    Circuit,
    Gate,
    If,
    Measure,
    Op,
    Oracle,
    Reset,
    qubits_of,
    walk,
)
from qspec.seeds import derive_seed

_MOST_SHOTS_AT_ONCE = 1 << 19
_WIDEST_QUICK_STATE_VECTOR = 16
_WIDEST_QUICK_DENSITY_MATRIX = 10
_GATES_IT_LACKS = {"ch", "cs", "csdg", "dcx", "iswap", "rccx", "rcccx"}


class AerBackend(Simulator):
    def check(self, circuit: Circuit) -> None:
        _method(circuit)

    def two_qubit_gates(self, circuit: Circuit) -> int:
        return two_qubit_gates(circuit.ops)

    def sample(self, circuit: Circuit, shots: int, seed: int) -> Iterator[Counts]:
        if not any(isinstance(op, Measure) for op in walk(circuit.ops)):
            yield Counts.of(np.zeros((1, len(circuit.outcome_bits)), np.uint8), np.array([shots]))
            return
        noise = self.options.noise
        has_gate_errors = bool(noise and noise.depolarizing)
        if has_gate_errors or any(isinstance(op, Channel) for op in walk(circuit.ops)):
            circuit = replace(circuit, ops=as_small_gates(circuit.ops))
        method, ops, places = _method(circuit)
        built = blank(max(places.values()) + 1, circuit.bit_count)
        extend(built, with_gate_errors(ops, noise), partial(_append, places=places))
        is_dynamic = first_dynamic(ops) is not None
        has_errors = has_gate_errors or any(isinstance(op, Channel) for op in walk(ops))
        if has_errors and method == "statevector":
            method = noisy_method(built.num_qubits, shots, is_dynamic=is_dynamic)
        simulator = AerSimulator(
            method=method,
            shot_branching_enable=method == "statevector"
            and is_dynamic
            and not (noise or has_errors),
            noise_model=readout_model(noise.readout) if noise and noise.readout else None,
        )
        most = shots_at_once(circuit.bit_count, _MOST_SHOTS_AT_ONCE)
        for batch, count in enumerate(batch_sizes(shots, most)):
            bits, tallies = simulate(simulator, built, count, derive_seed(seed, batch))
            yield Counts.of(circuit.outcomes(bits), tallies)


def noisy_method(qubits: int, shots: int, *, is_dynamic: bool) -> str:
    """One density matrix serves all shots, where state vectors need a run for each."""
    is_small = qubits <= _WIDEST_QUICK_DENSITY_MATRIX and 1 << qubits <= shots
    return "density_matrix" if is_small and not is_dynamic else "statevector"


def simulate(
    simulator: AerSimulator, built: QuantumCircuit, shots: int, seed: int
) -> tuple[BitRows, NDArray[np.int64]]:
    """The distinct rows of bits that were measured, bit 0 first, and the shots of each."""
    try:
        result = simulator.run(built, shots=shots, seed_simulator=seed).result()
    except AerError as error:
        raise BackendError(f"Aer failed: {error.message}") from None
    if not result.success:
        raise BackendError(f"Aer failed: {result.status}")
    counts, size = result.data()["counts"], (built.num_clbits + 7) // 8
    data = b"".join(int(key, 16).to_bytes(size, "little") for key in counts)
    packed = np.frombuffer(data, np.uint8).reshape(len(counts), size)
    bits = np.unpackbits(packed, axis=1, count=built.num_clbits, bitorder="little")
    return bits, np.array(list(counts.values()))


def _method(circuit: Circuit) -> tuple[str, tuple[Op, ...], dict[int, int]]:
    """The quicker of Aer's exact methods, with the operations and qubits that it is to simulate."""
    places = simulated_qubits(circuit, "aer", limits.QUBITS)
    if len(set(places.values())) > _WIDEST_QUICK_STATE_VECTOR or first_dynamic(circuit.ops):
        with suppress(SpecError):
            return "stabilizer", as_cliffords(circuit.ops), places
    return "statevector", circuit.ops, simulated_qubits(circuit, "aer", limits.AER_QUBITS)


def first_dynamic(ops: tuple[Op, ...]) -> Op | None:
    """The first operation after which each shot takes its own course."""
    measured: set[int] = set()
    for op in ops:
        if isinstance(op, Measure):
            measured.update(op.targets)
        elif isinstance(op, If | Reset) or measured.intersection(qubits_of(op)):
            return op
    return None


def _append(built: QuantumCircuit, op: Op, places: Mapping[int, int]) -> None:
    if isinstance(op, Channel):
        error = aer_error(op.name, op.chance, len(op.targets))
        built.append(error, [places[qubit] for qubit in op.targets], copy=False)
    elif isinstance(op, Oracle) and is_cheaper_as_diagonal(op):
        turn = [Call("h", (target,)) for target in op.targets]
        make_calls(built, turn, places)
        for qubits, phases in oracle_diagonals(op):
            # Qiskit's own DiagonalGate would check each of a million entries in Python.
            diagonal = Instruction("diagonal", len(qubits), 0, phases.tolist())
            built.append(diagonal, [places[qubit] for qubit in reversed(qubits)], copy=False)
        make_calls(built, turn, places)
    elif isinstance(op, Gate) and op.name in ("sy", "sydg") and not op.controls:
        words = (
            ("z", "h") if op.name == "sy" else ("h", "z")
        )  # the stabilizer method has no matrices
        make_calls(built, [Call(word, op.targets) for word in words], places)
    elif not isinstance(op, Barrier):
        for call in calls(op):
            if call.method in _GATES_IT_LACKS:
                call = as_matrix(call)
            if call.method != "prepare_state":
                make_calls(built, [call], places)
                continue
            alone = blank(built.num_qubits, 0)
            make_calls(alone, [call], places)
            built.compose(
                transpile(alone, basis_gates=["cx", "u"], optimization_level=0), inplace=True
            )
