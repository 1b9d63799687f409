"""What follows about the hidden cells from what the player has seen."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, TypeAlias

from qspec.compiler.minesweeper.grid import cells_where, neighbours
from qspec.compiler.minesweeper.groups import ENTANGLED, KETS, halves
from qspec.compiler.minesweeper.moves import MEASURE, Cell, spell
from qspec.minesweeper.gate_help import state_after
from qspec.minesweeper.view import HIDDEN, MINE, PINNED, Turn, View

States: TypeAlias = frozenset[str]  # those that a cell may be in

_MOST_CELLS_COMPARED = 100  # keeps the counter of a large board out of the comparison of sums
_UNENTANGLED: States = frozenset(KETS)
_ANY: States = _UNENTANGLED | {ENTANGLED}


class _Sum(NamedTuple):
    """Hidden cells whose chances add up to a known number of halves."""

    cells: frozenset[Cell]
    halves: int
    source: str


class Knowledge:
    """Every deduction is sound, so a cell's true state is always among its `states`."""

    def __init__(self, view: View) -> None:
        self.hidden = cells_where((view.cells == HIDDEN) | (view.cells == PINNED))
        self._states = _from_probes(view.turns)
        self._possible = _ANY if view.entangled_cells else _UNENTANGLED
        if view.is_classical:
            self._possible = frozenset({"+Z", "-Z"})
        self._sources: dict[Cell, str] = {}
        sums = list(_sums(view, self.hidden))
        self._narrow_all(sums)
        if not any(self.states(cell) == {"+Z"} for cell in self.hidden):
            self._narrow_all([*sums, *_differences(sums)])

    def states(self, cell: Cell) -> States:
        return self._states.get(cell, _ANY) & self._possible

    def source(self, cell: Cell) -> str:
        """What last ruled out a state of the cell."""
        return self._sources.get(cell, "how the figures moved under your gates")

    def _narrow_all(self, sums: list[_Sum]) -> None:
        containing: defaultdict[Cell, list[_Sum]] = defaultdict(list)
        for known in sums:
            for cell in known.cells:
                containing[cell].append(known)
        while sums:
            narrowed = [cell for known in sums for cell in self._narrow(known)]
            sums = list(dict.fromkeys(known for cell in narrowed for known in containing[cell]))

    def _narrow(self, known: _Sum) -> Iterator[Cell]:
        values = {cell: [halves(state) for state in self.states(cell)] for cell in known.cells}
        spare = known.halves - sum(map(min, values.values()))
        lacking = sum(map(max, values.values())) - known.halves
        for cell, own in values.items():
            least, most = max(own) - lacking, min(own) + spare
            if least > min(own) or most < max(own):
                states = self.states(cell)
                self._states[cell] = frozenset(s for s in states if least <= halves(s) <= most)
                self._sources[cell] = known.source
                yield cell


def _from_probes(turns: tuple[Turn, ...]) -> dict[Cell, States]:
    known: dict[Cell, States] = {}
    before_pairs: list[dict[Cell, States]] = []
    for turn in turns:
        move = turn.undone.inverse() if turn.undone else turn.move
        if move.action == MEASURE and turn.meter_change:  # partners have collapsed, to anything
            known = {cell: states for cell, states in known.items() if ENTANGLED not in states}
        if move.action == MEASURE:
            known[move.cells[0]] = frozenset({"-Z" if turn.outcome else "+Z"})
        elif len(move.cells) == 2 and turn.undone:
            known |= before_pairs.pop()
        elif len(move.cells) == 2:
            before_pairs.append({cell: known.pop(cell, _ANY) for cell in move.cells})
        elif move.is_gate:
            steps = ((s, state_after(move.action, s)) for s in known.get(move.cells[0], _ANY))
            known[move.cells[0]] = frozenset(
                new for old, new in steps if turn.change in (None, (halves(new) - halves(old)) / 2)
            )
    return known


def _sums(view: View, hidden: list[Cell]) -> Iterator[_Sum]:
    found = set(cells_where(view.cells == MINE))
    around: defaultdict[Cell, set[Cell]] = defaultdict(set)
    for cell in hidden:
        for row, col in neighbours(cell, view.rows, view.cols):
            if view.cells[row - 1, col - 1] >= 0:
                around[row, col].add(cell)
    for (row, col), cells in sorted(around.items()):
        mines = len(found.intersection(neighbours((row, col), view.rows, view.cols)))
        shown = int(view.cells[row - 1, col - 1])
        yield _Sum(frozenset(cells), shown - 2 * mines, f"the clue at {spell((row, col))}")
    if view.counter is not None:
        yield _Sum(frozenset(hidden), round(2 * view.counter) - 2 * len(found), "the counter")


def _differences(sums: list[_Sum]) -> Iterator[_Sum]:
    """Where one sum's cells are all in another, the cells left over have a known sum too."""
    containing: defaultdict[Cell, list[_Sum]] = defaultdict(list)
    for known in sums:
        if len(known.cells) <= _MOST_CELLS_COMPARED:
            for cell in known.cells:
                containing[cell].append(known)
    pairs = (pair for overlapping in containing.values() for pair in combinations(overlapping, 2))
    for pair in dict.fromkeys(pairs):
        part, whole = sorted(pair, key=lambda known: len(known.cells))
        if part.cells < whole.cells:
            source = f"{part.source} with {whole.source}"
            yield _Sum(whole.cells - part.cells, whole.halves - part.halves, source)
