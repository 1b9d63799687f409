"""Hints. They are worked out from a `View`, so they cannot use what the player has not seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from typing import Literal

from qspec.minesweeper.gate_help import defusing_gates, state_after
from qspec.minesweeper.grid import neighbours
from qspec.minesweeper.groups import ENTANGLED, KETS, STATE_NAMES, halves
from qspec.minesweeper.knowledge import Knowledge, States, from_probes
from qspec.minesweeper.moves import MEASURE, ONE_CELL_GATES, PIN, Cell, Move, spell
from qspec.minesweeper.view import PINNED, UNDO, View

_CONTROLLED = ("cx", "cy", "cz")


@dataclass(frozen=True)
class Hint:
    kind: Literal["safe", "defuse", "probe", "undo", "none"]
    move: Move | None
    reason: str


def hint(view: View) -> Hint:
    """A cell that is certainly safe, a gate that certainly defuses one, or a probe."""
    if view.status != "playing":
        return Hint("none", None, f"The game is already {view.status}.")
    knowledge = Knowledge(view)
    found = next(_hints(view, knowledge), None)
    if found:
        return found
    if not knowledge.hidden:
        return Hint("none", None, "No cell is hidden.")
    lack = "no gate would tell you more"
    if not view.gates or view.gates_left == 0:
        lack = "the budget is spent" if view.gates else "this level has no gates"
    return Hint("none", None, f"No figure, alone or with a second, proves a cell safe, and {lack}.")


def _hints(view: View, knowledge: Knowledge) -> Iterator[Hint]:
    yield from _useless_pair(view)
    yield from _safe_cells(view, knowledge)
    if not view.gates or view.gates_left == 0:
        return
    gates = tuple(gate for gate in view.gates if gate in ONE_CELL_GATES)
    # To identify a mine is enough for that goal, so there a cell that is not safe needs no gate.
    open_cells = [
        cell
        for cell in knowledge.hidden
        if view.goal != "identify" or "+Z" in knowledge.states(cell)
    ]
    yield from _defusals(open_cells, knowledge, gates)
    yield from _probes(view, open_cells, knowledge, gates)
    if "cx" in view.gates:
        entangled = [cell for cell in open_cells if knowledge.states(cell) == {ENTANGLED}]
        yield from _pair_probes(view, entangled)


def _safe_cells(view: View, knowledge: Knowledge) -> Iterator[Hint]:
    for row, col in knowledge.hidden:
        if knowledge.states(cell := (row, col)) == {"+Z"}:
            reason = f"{spell(cell)} is certainly safe, going by {knowledge.source(cell)}."
            if view.cells[row - 1, col - 1] == PINNED:
                yield Hint("safe", Move(PIN, (cell,)), f"{reason} Unpin it first.")
            else:
                yield Hint("safe", Move(MEASURE, (cell,)), reason)


def _defusals(
    cells: Sequence[Cell], knowledge: Knowledge, gates: tuple[str, ...]
) -> Iterator[Hint]:
    for cell in cells:
        state, *others = knowledge.states(cell)
        if not others and state != ENTANGLED:
            word = defusing_gates(state, gates)
            yield Hint(
                "defuse",
                Move(word[0], (cell,)),
                f"{spell(cell)} is {KETS[state]}, going by {knowledge.source(cell)}, "
                f"so {' then '.join(word)} makes it safe.",
            )


def _probes(
    view: View, cells: Sequence[Cell], knowledge: Knowledge, gates: tuple[str, ...]
) -> Iterator[Hint]:
    # Cells that are known not to be safe come first: they are the ones that need work.
    for cell in sorted(
        cells, key=lambda c: ("+Z" in knowledge.states(c), len(knowledge.states(c)))
    ):
        states = knowledge.states(cell)
        if len(states) > 1 and (figure := _figure_that_shows(view, cell)):
            word = _telling_gates(states, gates)
            yield Hint(
                "probe",
                Move(word[0], (cell,)),
                f"Try {' then '.join(word)} on {spell(cell)} and watch {figure}. "
                + _readings(states, word),
            )


def _figure_that_shows(view: View, cell: Cell) -> str | None:
    for near in neighbours(cell, view.rows, view.cols):
        if view.clue(*near) is not None:
            return f"the clue at {spell(near)}"
    return None if view.counter is None else "the counter"


def _change(state: str, word: Sequence[str]) -> int:
    after = state
    for gate in word:
        after = state_after(gate, after)
    return halves(after) - halves(state)


@cache
def _telling_gates(states: States, gates: tuple[str, ...]) -> tuple[str, ...]:
    """The gate, or failing that the two, whose effect on the figures best tells states apart."""

    def confusion(word: tuple[str, ...]) -> tuple[int, int]:
        alike = Counter(_change(state, word) for state in states)
        return sum(count**2 for count in alike.values()), sum(alike.elements())

    if "+Z" in states and "-Z" in states:
        return ("x",)  # the plainest question first: is this a mine at all?
    best = min(product(gates), key=confusion)
    return (
        best if confusion(best)[0] < len(states) ** 2 else min(product(gates, gates), key=confusion)
    )


def _readings(states: States, word: tuple[str, ...]) -> str:
    by_change: dict[int, list[str]] = {}
    for state, name in STATE_NAMES.items():
        if state in states:
            by_change.setdefault(_change(state, word), []).append(name)
    moves = {-2: "falls by 1", -1: "falls by 0.5", 0: "stays", 1: "rises by 0.5", 2: "rises by 1"}
    return " ".join(
        f"If it {moves[change]}, the cell was {' or '.join(names)}."
        for change, names in sorted(by_change.items())
    )


def _useless_pair(view: View) -> Iterator[Hint]:
    """A gate that failed to free two probed cells may have joined their groups."""
    if not view.can_undo or view.goal != "clear":
        return
    *earlier, last = view.turns
    if last.move.action in _CONTROLLED and last.meter_change == 0:
        probed = from_probes(tuple(earlier))
        if all(ENTANGLED in probed.get(cell, ()) for cell in last.move.cells):
            reason = f"{last.move} did not lower the entanglement meter, so take it back."
            yield Hint("undo", UNDO, reason)


def _pair_probes(view: View, cells: Sequence[Cell]) -> Iterator[Hint]:
    """One of the three controlled gates frees an entangled pair, whichever cell controls."""
    tried: set[Move] = set()
    for turn in view.turns:
        if len(turn.move.cells) == 2 and turn.meter_change >= 0:
            tried.add(turn.move)
        elif turn.move.is_gate or (turn.meter_change < 0 and not turn.undone):
            tried = {move for move in tried if set(move.cells).isdisjoint(turn.move.cells)}
    for order in (1, -1):
        for pair, gate in product(combinations(cells[::order], 2), _CONTROLLED):
            if (move := Move(gate, pair)) not in tried:
                yield Hint(
                    "probe",
                    move,
                    f"{spell(pair[0])} and {spell(pair[1])} are both entangled, perhaps with "
                    f"each other. Try {move}: if the entanglement meter falls, it freed a cell.",
                )
