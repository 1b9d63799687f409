"""The quantum state of a board: a small tableau for each entangled group, and none for the rest."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, Self, TypeAlias

from qspec.compiler.minesweeper.groups import ENTANGLED, Group, simulator_in
from qspec.compiler.minesweeper.moves import Cell, Move, stim_gate


class Tableau(Protocol):
    """What the game asks of a stabilizer simulator."""

    def apply(self, gate: str, qubits: Sequence[int]) -> None: ...

    def state(self, qubit: int) -> str: ...

    def collapse(self, qubit: int, outcome: int) -> None: ...

    def append(self, other: Self) -> None: ...

    def stabilizers(self) -> list[str]: ...


Engine: TypeAlias = Callable[[Sequence[str]], Any]  # makes a `Tableau` from stabilizers


class StimTableau:
    def __init__(self, stabilizers: Sequence[str]) -> None:
        self._simulator = simulator_in(stabilizers)

    def apply(self, gate: str, qubits: Sequence[int]) -> None:
        getattr(self._simulator, stim_gate(gate).lower())(*qubits)

    def state(self, qubit: int) -> str:
        return str(self._simulator.peek_bloch(qubit))

    def collapse(self, qubit: int, outcome: int) -> None:
        self._simulator.postselect_z(qubit, desired_value=bool(outcome))

    def append(self, other: Self) -> None:
        mine, theirs = (each._simulator.current_inverse_tableau() for each in (self, other))
        self._simulator.set_inverse_tableau(mine + theirs)

    def stabilizers(self) -> list[str]:
        return [str(pauli) for pauli in self._simulator.canonical_stabilizers()]


class _Cluster:
    """Cells that share a tableau, which is built when a move first needs it."""

    __slots__ = ("cells", "stabilizers", "tableau")

    def __init__(self, cells: Sequence[Cell], stabilizers: Sequence[str]) -> None:
        self.cells = tuple(cells)
        self.stabilizers = stabilizers
        self.tableau: Tableau | None = None


class Qubits:
    def __init__(self, groups: Iterable[Group], engine: Engine = StimTableau) -> None:
        self._engine = engine
        self._states: dict[Cell, str] = {}  # a cell that is absent is |0>
        self._clusters: dict[Cell, _Cluster] = {}  # only of entangled cells
        for group in groups:
            self._states.update(zip(group.cells, group.states, strict=True))
            if ENTANGLED in group.states:
                self._store(group.cells, group.stabilizers)

    @property
    def entangled_cells(self) -> int:
        return len(self._clusters)

    def state(self, cell: Cell) -> str:
        return self._states.get(cell, "+Z")

    def apply(self, gate: Move) -> None:
        """A gate changes the states of its own cells, and no others."""
        cells, tableau = self._joined(gate.cells)
        tableau.apply(gate.action, [cells.index(cell) for cell in gate.cells])
        self._settle(cells, tableau, gate.cells)

    def collapse(self, cell: Cell, outcome: int) -> Sequence[Cell]:
        """Measure with a given, possible outcome. Returns the cells that may have changed."""
        cells, tableau = self._joined([cell])
        tableau.collapse(cells.index(cell), outcome)
        self._settle(cells, tableau, cells)
        return cells

    def group(self, *members: Cell) -> Group:
        """The joint state of some cells and of all those that share a tableau with them."""
        cells: tuple[Cell, ...] = ()
        stabilizers: list[str] = []
        for member in members:
            if member not in cells:
                more, tableau = self._tableau(member)
                stabilizers = [stabilizer + "_" * len(more) for stabilizer in stabilizers]
                stabilizers += [s[0] + "_" * len(cells) + s[1:] for s in tableau.stabilizers()]
                cells += more
        return Group(cells, tuple(stabilizers), tuple(map(self.state, cells)))

    def groups(self) -> list[Group]:
        """Every cell that is not |0>, in its group."""
        firsts = (
            cell
            for cell, state in self._states.items()
            if state != "+Z" and (state != ENTANGLED or self._clusters[cell].cells[0] == cell)
        )
        return [self.group(cell) for cell in sorted(firsts)]

    def _joined(self, operands: Sequence[Cell]) -> tuple[tuple[Cell, ...], Tableau]:
        cells, tableau = self._tableau(operands[0])
        for operand in operands[1:]:
            if operand not in cells:
                more, other = self._tableau(operand)
                tableau.append(other)
                cells += more
        return cells, tableau

    def _tableau(self, cell: Cell) -> tuple[tuple[Cell, ...], Tableau]:
        cluster = self._clusters.get(cell) or _Cluster([cell], [self.state(cell)])
        cluster.tableau = cluster.tableau or self._engine(cluster.stabilizers)
        return cluster.cells, cluster.tableau

    def _settle(self, cells: Sequence[Cell], tableau: Tableau, changed: Sequence[Cell]) -> None:
        self._states.update((cell, tableau.state(cells.index(cell))) for cell in changed)
        entangled = [self.state(cell) == ENTANGLED for cell in cells]
        if not all(entangled):
            self._store(cells, tableau.stabilizers() if any(entangled) else ())
            return
        cluster = _Cluster(cells, ())
        cluster.tableau = tableau
        self._clusters.update(dict.fromkeys(cells, cluster))

    def _store(self, cells: Sequence[Cell], stabilizers: Sequence[str]) -> None:
        """Keep the entangled cells as a cluster, and let the others go."""
        states = [self.state(cell) for cell in cells]
        kept = [cell for cell, state in zip(cells, states, strict=True) if state == ENTANGLED]
        if len(kept) < len(cells):
            reduced = (_on_entangled_cells(stabilizer, states) for stabilizer in stabilizers)
            stabilizers = [stabilizer for stabilizer in reduced if stabilizer.strip("+_")]
            for cell in cells:
                self._clusters.pop(cell, None)
        self._clusters.update(dict.fromkeys(kept, _Cluster(kept, stabilizers)))


def _on_entangled_cells(stabilizer: str, states: Sequence[str]) -> str:
    """On any other cell a stabilizer is that cell's own Pauli or nothing, so it is only a sign."""
    is_negative, letters = stabilizer[0] == "-", []
    for letter, state in zip(stabilizer[1:], states, strict=True):
        if state == ENTANGLED:
            letters.append(letter)
        elif letter != "_":
            is_negative ^= state[0] == "-"
    return "+-"[is_negative] + "".join(letters)
