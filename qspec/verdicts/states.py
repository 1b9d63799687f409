"""What `fidelity` and `expval` ask of the final state, as measurements that any backend can make.

An observable is measured in its own basis. A fidelity is the chance of all zeros once the state's
preparation is undone. If only that undoing would take a program beyond Stim, the fidelity is summed
from Pauli observables instead.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import stim

from qspec.backends.stim_program import as_cliffords
from qspec.circuits.clifford import clifford_gates, pauli_matrix
from qspec.compiler.measurements import signed_pauli
from qspec.compiler.operands import joined, pick, require_distinct
from qspec.compiler.passes import rewrite_circuit
from qspec.compiler.plan import Trial
from qspec.compiler.states import amplitudes
from qspec.diagnostics import LimitError, SpecError, located, plural, suggest
from qspec.expr.evaluator import Evaluator, NotYetMeasured
from qspec.expr.scope import Scope
from qspec.expr.syntax import Call, Expr, as_operands
from qspec.expr.values import Value
from qspec.gates import Matrix
from qspec.ir import Circuit, Prepare, Rewrites

MOST_QUBITS_UNDONE = 12
_MOST_QUBITS_AS_PAULIS = 4


class Target(NamedTuple):
    """A pure state of some qubits."""

    qubits: tuple[int, ...]
    amplitudes: tuple[complex, ...]


class Observation(NamedTuple):
    """A measurement with two values: the first if its bits are even, or for a target all zero."""

    bases: Mapping[int, str | Target]  # by qubit: a Pauli's letter, or the target it is part of
    values: tuple[float, float]


NOTHING = Observation({}, (0, 0))


def observations(call: Call, trial: Trial, scope: Scope) -> list[Observation]:
    """Those whose means add up to the call's value in one trial."""
    is_fidelity = call.function.name == "fidelity"
    if len(call.arguments) != 2 or any(keyword.name != "given" for keyword in call.keywords):
        usage = "fidelity(q, |0>" if is_fidelity else 'expval("XZ", q'
        raise SpecError(
            f"these are not the arguments of `{call.function.name}`",
            help=f"write `{usage})`, or `{usage}, given=condition)`",
        )
    operand, wanted = call.arguments if is_fidelity else reversed(call.arguments)
    qubits = _qubits(operand, trial, scope)
    with located(wanted.span):
        try:
            value = Evaluator().evaluate(wanted, scope)
        except NotYetMeasured:
            remedy = "make a claim for each outcome, with `given`"
            raise SpecError("this cannot depend on a measurement", help=remedy) from None
        return (
            _of_target(amplitudes(value), qubits, trial)
            if is_fidelity
            else [_of_pauli(value, qubits)]
        )


def _qubits(operand: Expr, trial: Trial, scope: Scope) -> tuple[int, ...]:
    registers = {register.name: register.indices for register in trial.circuit.qubit_registers}
    picked = []
    for part in as_operands(operand):
        if part.register not in registers:
            remedy = suggest(part.register, registers)
            raise SpecError(f"`{part.register}` is not a register of qubits", part.span, remedy)
        picked.append(pick(part, registers, Evaluator(), scope))
    require_distinct(joined(picked), picked)
    return joined(picked)


def _of_pauli(text: Value, qubits: Sequence[int]) -> Observation:
    is_identity = isinstance(text, str) and set(text.upper()) == {"I"}
    sign, letters = ("", text.upper()) if is_identity else signed_pauli(text)
    _require_width(f"`{text}`", len(letters), qubits)
    return _pauli(letters, qubits, -1 if sign else 1)


def _pauli(letters: Iterable[str], qubits: Sequence[int], multiple: float) -> Observation:
    bases = {qubit: letter for qubit, letter in zip(qubits, letters, strict=True) if letter != "I"}
    return Observation(bases, (multiple, -multiple if bases else multiple))


def _of_target(state: Matrix, qubits: tuple[int, ...], trial: Trial) -> list[Observation]:
    _require_width("this state", len(state).bit_length() - 1, qubits)
    target = Target(qubits, tuple(state.tolist()))
    if clifford_gates(Prepare(*target)) is None:
        if len(qubits) <= _MOST_QUBITS_AS_PAULIS and _is_clifford(trial.circuit):
            return list(_as_paulis(state, qubits))
        if len(qubits) > MOST_QUBITS_UNDONE:
            raise LimitError(
                f"past {MOST_QUBITS_UNDONE} qubits, `fidelity` takes only a stabilizer state",
                help="undo its preparation in the program, and claim the outcome",
            )
    return [Observation(dict.fromkeys(qubits, target), (1, 0))]


def _as_paulis(state: Matrix, qubits: Sequence[int]) -> Iterator[Observation]:
    for letters in product("IXYZ", repeat=len(qubits)):
        mean = np.vdot(state, pauli_matrix(stim.PauliString("".join(letters))) @ state).real
        if abs(mean) > 1e-14:
            yield _pauli(letters, qubits, float(mean) / len(state))


@lru_cache(maxsize=16)
def _is_clifford(circuit: Circuit) -> bool:
    with suppress(SpecError):
        as_cliffords(rewrite_circuit(circuit, Rewrites.ONE_QUBIT).ops)
        return True
    return False


def _require_width(subject: str, width: int, qubits: Sequence[int]) -> None:
    if width != len(qubits):
        raise SpecError(
            f"{subject} is for {plural(width, 'qubit')}, not {len(qubits)}",
            help="write one symbol for each qubit",
        )
