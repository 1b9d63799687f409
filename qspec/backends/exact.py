"""Exact probabilities, from Qiskit's state vectors: one for each way that measurements can go."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from qiskit.quantum_info import Operator, Statevector

from qspec import ir, limits
from qspec.backends.base import EXACT, Backend, Execution, Order, simulated_qubits
from qspec.backends.costs import two_qubit_gates
from qspec.backends.counts import Counts, require_room, shots_at_once
from qspec.circuits.matrices import target_matrix
from qspec.circuits.oracles import is_cheaper_as_diagonal, oracle_diagonals, oracle_gates
from qspec.diagnostics import LimitError
from qspec.gates import Matrix

_NEGLIGIBLE = 1e-22  # far above rounding noise in a probability, and far below the 1e-9 of claims
_MOST_BRANCHES = 65_536


class ExactBackend(Backend):
    capabilities = EXACT

    def check(self, circuit: ir.Circuit) -> None:
        simulated_qubits(circuit, self.name, limits.EXACT_QUBITS)

    def run(self, order: Order) -> list[Execution]:
        executions = []
        for circuit in order.circuits:
            executions.append(Execution(probabilities(circuit), two_qubit_gates(circuit.ops)))
            order.progress(len(executions) / len(order.circuits))
        return executions


def probabilities(circuit: ir.Circuit) -> Counts:
    axes = simulated_qubits(circuit, "exact", limits.EXACT_QUBITS)
    state = np.zeros((2,) * (max(axes.values(), default=0) + 1), complex)
    state.flat[0] = 1
    ends = _Walk(axes).follow(circuit.ops, [_Branch(state)])
    return Counts.total(part for branch in ends for part in branch.counts(circuit))


@dataclass
class _Branch:
    """A state, with an axis for each qubit. A measurement splits it only when something needs to
    know the outcome, so measuring at the end costs nothing."""

    state: Matrix
    probability: float = 1.0
    ones: frozenset[int] = frozenset()  # the bits known to be 1
    pending: dict[int, int] = field(default_factory=dict)  # the axis that each other bit awaits
    observed: frozenset[int] = frozenset()  # axes that are measured but not yet collapsed

    def collapse(self, axis: int) -> Iterator[tuple[int, _Branch]]:
        for value in (0, 1):
            state = self.state.copy()
            np.moveaxis(state, axis, 0)[1 - value] = 0
            chance = float(np.vdot(state, state).real)
            if chance > _NEGLIGIBLE:
                settled = {bit for bit, awaited in self.pending.items() if awaited == axis}
                pending = {bit: self.pending[bit] for bit in self.pending.keys() - settled}
                ones = self.ones | settled if value else self.ones
                state /= np.sqrt(chance)
                yield (
                    value,
                    _Branch(
                        state, self.probability * chance, ones, pending, self.observed - {axis}
                    ),
                )

    def evolve(
        self, matrix: Matrix, axes: Sequence[int], controls: Iterable[tuple[int, bool]] = ()
    ) -> None:
        fixed = {axis: int(value) for axis, value in controls}
        part = self.state[tuple(fixed.get(axis, slice(None)) for axis in range(self.state.ndim))]
        free = [axis for axis in reversed(range(self.state.ndim)) if axis not in fixed]
        evolved = Statevector(part.ravel()).evolve(
            Operator(matrix), [free.index(a) for a in reversed(axes)]
        )
        part[...] = evolved.data.reshape(part.shape)

    def identity(self) -> object:
        """Equal for branches that differ only in probability and global phase."""
        flat = self.state.ravel()
        anchor = flat[np.argmax(abs(flat) > 0.6180339 * abs(flat).max())]
        rounded = np.round(flat * (abs(anchor) / anchor), 12) + 0.0  # adding turns -0.0 into 0.0
        return (
            self.ones,
            frozenset(self.pending.items()),
            self.observed,
            hashlib.sha1(rounded).digest(),
        )

    def counts(self, circuit: ir.Circuit) -> Iterator[Counts]:
        axes = sorted(set(self.pending.values()))
        others = tuple(axis for axis in range(self.state.ndim) if axis not in axes)
        chances = (abs(self.state) ** 2).sum(axis=others).ravel()
        possible = np.flatnonzero(chances > _NEGLIGIBLE)
        require_room(len(possible), len(circuit.outcome_bits))
        step = shots_at_once(circuit.bit_count, len(possible))
        for seen in np.split(possible, range(step, len(possible), step)):
            bits = np.zeros((len(seen), circuit.bit_count), np.uint8)
            bits[:, list(self.ones)] = 1
            for bit, axis in self.pending.items():
                bits[:, bit] = seen >> len(axes) - 1 - axes.index(axis) & 1
            yield Counts.of(circuit.outcomes(bits), chances[seen] * self.probability)


@dataclass(frozen=True)
class _Walk:
    axes: dict[int, int]

    def follow(self, ops: Sequence[ir.Op], branches: list[_Branch]) -> list[_Branch]:
        for op in ops:
            if isinstance(op, ir.Measure):
                axis = self.axes[op.targets[0]]
                for branch in branches:
                    branch.ones -= {op.bit}
                    branch.pending[op.bit] = axis
                    branch.observed |= {axis}
            elif isinstance(op, ir.Reset):
                branches = self._reset(op, branches)
            elif isinstance(op, ir.If):
                branches = self._fork(op, branches)
            elif not isinstance(op, ir.Barrier):
                branches = self._settled(
                    branches, op, axes=[self.axes[q] for q in ir.qubits_of(op)]
                )
                for branch in branches:
                    self._apply(op, branch)
        return branches

    def _reset(self, op: ir.Reset, branches: list[_Branch]) -> list[_Branch]:
        axis = self.axes[op.targets[0]]
        outcomes = (outcome for branch in branches for outcome in branch.collapse(axis))
        zeroed = (
            replace(b, state=np.flip(b.state, axis).copy()) if one else b for one, b in outcomes
        )
        return _merged(zeroed, op)

    def _fork(self, op: ir.If, branches: list[_Branch]) -> list[_Branch]:
        branches = self._settled(branches, op, bits=op.condition.inputs)
        rows = np.array([[bit in b.ones for bit in op.condition.inputs] for b in branches], int)
        holds = op.condition.on(rows.reshape(len(branches), len(op.condition.inputs)))
        taken = self.follow(op.then, [b for b, held in zip(branches, holds, strict=True) if held])
        others = self.follow(
            op.otherwise, [b for b, held in zip(branches, holds, strict=True) if not held]
        )
        return _merged([*taken, *others], op)

    def _settled(
        self, branches: list[_Branch], op: ir.Op, axes: Sequence[int] = (), bits: Sequence[int] = ()
    ) -> list[_Branch]:
        """The branches, split until the measurements of these axes and bits are decided."""

        def split(branch: _Branch) -> Iterator[_Branch]:
            needed = branch.observed.intersection(
                [*axes, *(branch.pending.get(bit) for bit in bits)]
            )
            if not needed:
                yield branch
                return
            for _, outcome in branch.collapse(min(needed)):
                yield from split(outcome)

        if not any(b.observed.intersection(axes) or b.pending.keys() & bits for b in branches):
            return branches
        return _merged((outcome for branch in branches for outcome in split(branch)), op)

    def _apply(self, op: ir.Reversible | ir.Prepare, branch: _Branch) -> None:
        axes = [self.axes[qubit] for qubit in op.targets]
        if isinstance(op, ir.Prepare):
            moved = np.moveaxis(branch.state, axes, range(len(axes)))
            moved[...] = np.multiply.outer(
                np.reshape(op.amplitudes, (2,) * len(axes)), moved[(0,) * len(axes)]
            )
        elif not isinstance(op, ir.Oracle):
            branch.evolve(
                target_matrix(op), axes, [(self.axes[q], value) for q, value in op.controls]
            )
        elif not is_cheaper_as_diagonal(op):
            for gate in oracle_gates(op):
                self._apply(gate, branch)
        else:
            turn = [ir.Gate("h", (target,)) for target in op.targets]
            for gate in turn:
                self._apply(gate, branch)
            for qubits, phases in oracle_diagonals(op):
                moved = np.moveaxis(
                    branch.state, [self.axes[q] for q in qubits], range(-len(qubits), 0)
                )
                moved *= phases.reshape((2,) * len(qubits))
            for gate in turn:
                self._apply(gate, branch)


def _merged(branches: Iterable[_Branch], op: ir.Op) -> list[_Branch]:
    merged: dict[object, _Branch] = {}
    for branch in branches:
        kept = merged.setdefault(branch.identity(), branch)
        if kept is not branch:
            kept.probability += branch.probability
        if len(merged) > min(_MOST_BRANCHES, limits.MEMORY_BYTES // 2 // branch.state.nbytes):
            raise LimitError(
                f"the measurements before this step split the program into too many branches "
                f"for `exact`: over {len(merged) - 1:,}",
                op.span,
                "sample it instead, with `--backend aer` or `stim`",
            )
    return list(merged.values())
