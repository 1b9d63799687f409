"""Searches for a quantum strategy, by improving each player's measurements and the state in turn.

Measurements stay projective, as a basis with an answer for each of its vectors, so whatever is
found is a circuit: one unitary, a measurement and a table.
"""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from qspec.diagnostics import LimitError
from qspec.expr.columns import Array
from qspec.values.table import PayoffTable

MOST_QUBITS_EACH = 4
MOST_QUBITS = 9
MOST_PAYOFFS = 1 << 20
MOST_ROUNDS = 4_096
CLOSE_ENOUGH = 1e-6
_SWEEPS = 500
_POLISHING_SWEEPS = 20
_LEAST_GAIN = 1e-11
_TIE = 1e-9
_AT_REST = 1e-13
_TURNS_A_SWEEP = 3
_WEAKENINGS = (0.2, 0.05, 0.5, 0.01, 0.1)


@dataclass(frozen=True)
class QuantumStrategy:
    state: Array  # `complex`, with an axis for each seat
    bases: tuple[Array, ...]  # for each seat, `complex[questions, amplitudes, outcomes]`
    labels: tuple[Array, ...]  # for each seat, `int[questions, outcomes]`: answers of the table
    value: float

    @property
    def qubits(self) -> int:
        """For each seat."""
        return len(self.state).bit_length() - 1


def close_enough(table: PayoffTable) -> float:
    """Values that are this near count as one. It is finer for scores that are all small."""
    return CLOSE_ENOUGH * min(1, float(table.spread))


def require_searchable(table: PayoffTable, qubits: int) -> None:
    for count, most, noun in (
        (qubits, MOST_QUBITS_EACH, "qubits for each player"),
        (qubits * len(table.seats), MOST_QUBITS, "qubits in all"),
        (len(table.asked), MOST_ROUNDS, "combinations of questions"),
        (table.dense_size, MOST_PAYOFFS, "combinations of questions and answers"),
    ):
        if count > most:
            raise LimitError(
                f"the search for a strategy takes at most {most:,} {noun}, not {count:,}",
                help="use a smaller game or fewer `--qubits`, or ask for `--only classical`",
            )


def search(
    table: PayoffTable, qubits: int, *, restarts: int, seed: int, goal: float, deadline: float
) -> QuantumStrategy:
    """The best of several random starts. It stops early at the goal or the deadline."""
    require_searchable(table, qubits)
    payoffs, ends = table.dense(table.gains), []
    for restart in range(restarts):
        random = np.random.default_rng(list(f"{seed} {qubits} {restart}".encode()))
        seesaw = _Seesaw(table, payoffs, 1 << qubits, random)
        # Left free from the start, the search mostly slides into a classical strategy. So most
        # starts first hold the state maximally entangled, with the answers evenly spread.
        # Some games want little entanglement, so the last start in four holds a weaker state.
        if restart % 4 == 3:
            seesaw.weaken(_WEAKENINGS[restart // 4 % len(_WEAKENINGS)])
        seesaw.climb(deadline, relabel=restart % 4 == 2, move_state=False)
        seesaw.climb(deadline, relabel=True, move_state=True)
        ends.append(seesaw)
        is_near = table.above_floor(seesaw.value) > goal - close_enough(table)
        if is_near or time.monotonic() > deadline:
            break
    highest = max(end.value for end in ends)
    best = next(end for end in ends if end.value > highest - _TIE)
    best.polish(deadline)
    value = float(table.floor + table.spread * Fraction(best.value))
    return QuantumStrategy(best.state, tuple(best.bases), tuple(best.labels), value)


class _Seesaw:
    def __init__(self, table: PayoffTable, payoffs: Array, size: int, random: np.random.Generator):
        self._table, self._payoffs, self._size = table, payoffs, size
        self.value = -math.inf
        self.state: Array = np.zeros((size,) * len(table.seats), complex)
        self.state[(np.arange(size),) * len(table.seats)] = size**-0.5
        self.bases = [
            _nearest_unitary(random.normal(size=(questions, size, size, 2)) @ [1, 1j])
            for questions, _ in table.shapes
        ]
        self.labels = [
            np.array([np.resize(random.permutation(count), size) for count in counts])
            for counts in table.answer_counts
        ]
        self._projectors = [self._projectors_of(seat) for seat in table.seats]

    def weaken(self, factor: float) -> None:
        """Shrink every amplitude of the state but the first."""
        self.state.flat[1:] *= factor
        self.state /= np.linalg.norm(self.state)

    def climb(self, deadline: float, *, relabel: bool, move_state: bool) -> None:
        """Along a shallow ridge each sweep gains next to nothing, so the bases keep some of their
        speed from sweep to sweep, until that overshoots."""
        streak, earlier = 0, list(self.bases)
        for _ in range(_SWEEPS):
            before, bases = self.value, list(self.bases)
            if streak > 1:
                self._push(earlier, (streak - 1) / (streak + 2))
            self._sweep(relabel=relabel, move_state=move_state)
            has_gained = self.value > before + _LEAST_GAIN
            if (not has_gained and streak < 2) or time.monotonic() > deadline:
                return
            streak, earlier = streak + 1 if has_gained else 0, bases

    def _push(self, earlier: Sequence[Array], momentum: float) -> None:
        for seat, was in enumerate(earlier):
            self.bases[seat] = _nearest_unitary((1 + momentum) * self.bases[seat] - momentum * was)
            self._projectors[seat] = self._projectors_of(seat)

    def polish(self, deadline: float) -> None:
        """The value settles long before the amplitudes do, and round ones read better."""
        moved, earlier = 2.0, math.inf
        while _AT_REST < moved < 0.9 * earlier and time.monotonic() < deadline:
            before = np.concatenate(self._projectors)
            for _ in range(_POLISHING_SWEEPS):
                self._sweep(relabel=False, move_state=True)
            moved, earlier = abs(np.concatenate(self._projectors) - before).max(), moved

    def _sweep(self, *, relabel: bool, move_state: bool) -> None:
        if move_state:
            self._improve_state()
        pairs = _paired(np.multiply.outer(self.state.conj(), self.state))
        for seat in self._table.seats:
            self._improve_measurements(seat, self._rewards(seat, pairs), relabel=relabel)

    def _rewards(self, seat: int, pairs: Array) -> Array:
        """`[question, answer, :, :]`: the value is the sum of tr(reward @ projector)."""
        others = [other for other in self._table.seats if other != seat]
        steered = _transformed(
            np.moveaxis(pairs, seat, -1), [self._projectors[k].T for k in others]
        )
        payoffs = np.moveaxis(self._payoffs, seat, 0).reshape(self._payoffs.shape[seat], -1)
        rewards = payoffs @ steered.reshape(self._size**2, -1).T
        return np.asarray(rewards.reshape(*self._table.shapes[seat], self._size, self._size).mT)

    def _improve_measurements(self, seat: int, rewards: Array, *, relabel: bool) -> None:
        basis, labels = self.bases[seat], self.labels[seat]
        questions = np.arange(len(basis))[:, None]
        if relabel:
            earned = (basis.conj()[:, None] * (rewards @ basis[:, None])).sum(axis=2).real
            # A spare answer earns nothing, and comes first only by rounding.
            labels = np.minimum(earned.argmax(axis=1), self._table.answer_counts[seat][:, None] - 1)
        own = rewards[questions, labels]  # [question, outcome, :, :]
        # Taking one matrix from all of a question's rewards moves no optimum. Once they are
        # positive, the score is convex in the basis, so the step below never lowers it.
        pulls = own - own.mean(axis=1, keepdims=True)
        lift = 1e-9 - 1.05 * np.linalg.eigvalsh(pulls).min(axis=(1, 2))[:, None, None]
        for _ in range(_TURNS_A_SWEEP):
            basis = _nearest_unitary(_each_column(pulls, basis) + lift * basis)
        self.bases[seat], self.labels[seat] = basis, labels
        self._projectors[seat] = self._projectors_of(seat)
        self.value = float(np.vdot(basis, _each_column(own, basis)).real)

    def _improve_state(self) -> None:
        seats, size = len(self._table.seats), self.state.size
        pairs = _transformed(self._payoffs, self._projectors).reshape((self._size,) * 2 * seats)
        rows_first = [*range(0, 2 * seats, 2), *range(1, 2 * seats, 2)]
        values, vectors = np.linalg.eigh(pairs.transpose(rows_first).reshape(size, size))
        # Among equally good states, stay as near the present one as possible.
        best = vectors[:, values > values[-1] - _TIE]
        nearest = best @ (best.conj().T @ self.state.ravel() + 1e-16)
        self.state = (nearest / np.linalg.norm(nearest)).reshape(self.state.shape)

    def _projectors_of(self, seat: int) -> Array:
        """`[(question, answer), (row, column)]`"""
        basis = self.bases[seat][:, None]
        answers = np.arange(self._table.shapes[seat][1])[:, None, None]
        chosen = basis * (self.labels[seat][:, None, None] == answers)
        return np.asarray((chosen @ basis.conj().mT).reshape(-1, self._size**2))


def _transformed(tensor: Array, matrices: Sequence[Array]) -> Array:
    """Contracts the leading axes with a matrix each. The new axes come last, in order."""
    for matrix in matrices:
        tensor = (tensor.reshape(len(tensor), -1).T @ matrix).reshape(*tensor.shape[1:], -1)
    return tensor


def _paired(operator: Array) -> Array:
    """From all row axes and then all column axes, to one (row, column) axis for each seat."""
    seats = operator.ndim // 2
    axes = [axis for seat in range(seats) for axis in (seat, seats + seat)]
    return operator.transpose(axes).reshape((len(operator) ** 2,) * seats)


def _each_column(matrices: Array, bases: Array) -> Array:
    """Multiplies each column of each basis by a matrix of its own."""
    return np.asarray(np.einsum("qkij,qjk->qik", matrices, bases))


def _nearest_unitary(matrices: Array) -> Array:
    left, _, right = np.linalg.svd(matrices)
    return np.asarray(left @ right)
