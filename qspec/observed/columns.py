"""What a row of a table means for a plan: which trial it belongs to, and with what outcome."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, islice, starmap
from typing import NoReturn

from qspec import limits
from qspec.compiler.game import round_of
from qspec.compiler.plan import Plan, Trial
from qspec.compiler.replies import Tabulated
from qspec.compiler.rules import Asked, Rules, Seat
from qspec.compiler.sampling import any_answers
from qspec.diagnostics import LimitError, NotObserved, SpecError
from qspec.expr.evaluator import unpack
from qspec.expr.scope import Derived
from qspec.expr.syntax import Binding
from qspec.expr.values import Value, spelt
from qspec.ir import Circuit, Register
from qspec.observed.cells import Choices, in_column, members_of, read_bits
from qspec.spec.model import Player

_TOO_MANY = f"a table can be judged for at most {limits.CIRCUITS:,} questions or draws"
_WRONG_COLUMNS = "check the spec, its params, and that the columns are the right way round"

Cells = Mapping[str, str]  # by the spec's names


class Columns(ABC):
    plan: Plan  # with the trials that rows belong to
    names: Sequence[str]

    @abstractmethod
    def read(self, cells: Cells) -> tuple[int, str]:
        """The place of the trial, and its outcome bits."""


def columns_for(plan: Plan) -> Columns:
    return _GameColumns(plan, plan.scoring.rules) if plan.scoring.rules else _PuzzleColumns(plan)


class _PuzzleColumns(Columns):
    """The draws and the registers of bits."""

    def __init__(self, plan: Plan) -> None:
        plan.require_circuits()
        if plan.draws:
            raise LimitError(_TOO_MANY, plan.spec.kind.span, "draw fewer values")
        trials = plan.trials
        self._draws = {name: Choices(t.choices[name] for t in trials) for name in trials[0].choices}
        self._places: dict[tuple[Value, ...], int] = {}
        merged: list[Trial] = []
        for trial in trials:  # a value that is listed twice is one trial, of twice the weight
            place = self._places.setdefault(tuple(trial.choices.values()), len(merged))
            earlier = merged[place].weight if merged[place:] else 0
            merged[place : place + 1] = [replace(trial, weight=earlier + trial.weight)]
        self.plan = _with_trials(plan, merged)
        registers = {r.name: None for trial in trials for r in trial.circuit.bit_registers}
        self.names = [*self._draws, *registers]

    def read(self, cells: Cells) -> tuple[int, str]:
        drawn = {name: in_column(name, self._draws[name].find, cells[name]) for name in self._draws}
        if (place := self._places.get(tuple(drawn.values()))) is None:
            raise SpecError(f"the spec never draws {spelt(drawn)}", help=_WRONG_COLUMNS)
        return place, "".join(
            in_column(r.name, partial(read_bits, width=len(r.indices)), cells[r.name])
            for r in self.plan.trials[place].circuit.bit_registers
        )


class _GameColumns(Columns):
    """The questions and answers. An outcome is each seat's place among its answers, in binary."""

    def __init__(self, plan: Plan, rules: Rules) -> None:
        if rules.question_count > limits.CIRCUITS:
            raise LimitError(_TOO_MANY, rules.weight_span, "use fewer players or questions")
        self._rules, seats = rules, rules.seats
        self._widths = [(max(map(len, seat.answers)) - 1).bit_length() for seat in seats]
        starts = accumulate(self._widths, initial=0)
        registers = tuple(
            Register(f"{seat.name}.answer", tuple(range(start, start + width)))
            for seat, start, width in zip(seats, starts, self._widths, strict=False)
        )
        circuit = Circuit((), tuple(register for register in registers if register.indices), ())
        bounds, hidden = any_answers(rules), _strategy_names(plan)

        def trial(asked: Asked, weight: Fraction) -> Trial:
            answers = [
                Tabulated(register.indices, seat.answers[question])
                for seat, question, register in zip(seats, asked, registers, strict=True)
            ]
            made = round_of(rules, asked, weight, circuit, answers, bounds)
            return replace(made, scope=made.scope.child(hidden))

        self.plan = _with_trials(plan, list(starmap(trial, rules.questions.items())))
        self._places = {asked: place for place, asked in enumerate(rules.questions)}
        self._questions = [_Parts(seat, seat.player.question, seat.questions) for seat in seats]
        self._answers = cache(
            lambda seat, asked: _Parts(seat, seat.player.answer, seat.answers[asked])
        )
        self._members = Counter(seat.player for seat in seats)
        bindings = [p.question for p in rules.game.players] + [p.answer for p in rules.game.players]
        self.names = [name for binding in bindings for name in binding.names]

    def read(self, cells: Cells) -> tuple[int, str]:
        rules = self._rules
        asked = tuple(parts.place(cells, self._members) for parts in self._questions)
        if asked not in self._places:
            message = f"the referee never asks {spelt(rules.asked_names(asked))}: its weight is 0"
            raise SpecError(message, help=_WRONG_COLUMNS)
        answers = (
            self._answers(*pair).place(cells, self._members)
            for pair in zip(rules.seats, asked, strict=True)
        )
        bits = (f"{k:0{width}b}"[:width] for k, width in zip(answers, self._widths, strict=True))
        return self._places[asked], "".join(bits)


class _Parts:
    """Finds a seat's question or answer, which may be spread over several columns."""

    def __init__(self, seat: Seat, binding: Binding, values: Sequence[Value]) -> None:
        self._seat = seat
        named = [unpack(binding.target, value) for value in values]
        self._choices = {name: Choices(one[name] for one in named) for name in binding.names}
        self._places = {tuple(one.values()): place for place, one in enumerate(named)}

    def place(self, cells: Cells, members: Mapping[Player, int]) -> int:
        def own(name: str, cell: str) -> Value:
            if (member := self._seat.member) is not None:
                cell = members_of(cell, members[self._seat.player])[member]
            return self._choices[name].find(cell)

        found = {name: in_column(name, partial(own, name), cells[name]) for name in self._choices}
        if (place := self._places.get(tuple(found.values()))) is None:
            raise SpecError(f"the rules do not allow {spelt(found)}", help=_WRONG_COLUMNS)
        return place


def _with_trials(plan: Plan, trials: Sequence[Trial]) -> Plan:
    scoring = replace(plan.scoring, trials=tuple(trials), missing=None, is_observed=True)
    return replace(plan, scoring=scoring)


def _strategy_names(plan: Plan) -> dict[str, Value]:
    """The bits of the spec's own strategy, which claims may read but a table does not have."""
    frames = (frame for trial in plan.trials[:1] for frame in islice(trial.scope.frames(), 1))
    own = {name for frame in frames for name in frame.names} - {"win", "score"}
    return {name: Derived(partial(_refuse, name), ()) for name in own}


def _refuse(name: str) -> NoReturn:
    raise NotObserved(f"the data has only questions and answers, and not `{name}`")
