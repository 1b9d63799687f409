"""A game's rules, evaluated: who is asked what, how often, and which answers win."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from qspec import limits
from qspec.compiler.context import Context
from qspec.diagnostics import SpecError, located
from qspec.expr import vector
from qspec.expr.columns import Array, BitColumns, Varying, at, distinct, make_list, stack, truths
from qspec.expr.evaluator import Evaluator, unpack
from qspec.expr.numbers import inexact
from qspec.expr.scope import Scope
from qspec.expr.symbolic import UnknownBits
from qspec.expr.syntax import Binding
from qspec.expr.values import Bits, Value, describe, elements, real
from qspec.spec.model import Game, Player

Asked = tuple[int, ...]  # for each seat, the place of its question among its own


@dataclass(frozen=True, eq=False)
class Seat:
    """One player, or one member of a family."""

    player: Player
    member: int | None
    scope: Scope
    questions: tuple[Value, ...]
    answers: tuple[tuple[Value, ...], ...]  # for each question

    @property
    def name(self) -> str:
        return (
            str(self.player.name) if self.member is None else f"{self.player.name}[{self.member}]"
        )


@dataclass(frozen=True, eq=False)
class Rules:
    game: Game
    constants: Scope
    seats: tuple[Seat, ...]

    @classmethod
    def of(cls, context: Context, game: Game) -> Rules:
        seats = []
        for player in game.players:
            members: Sequence[int | None] = [None]
            if player.count:
                members = range(
                    context.size(player.count, context.constants, limits.PLAYERS, "players")
                )
            seats += [_seat(context, player, member) for member in members]
        return cls(game, context.constants, tuple(seats))

    @cached_property
    def questions(self) -> dict[Asked, Fraction]:
        """Every combination of questions that the referee may ask, with its probability."""
        shape = [len(seat.questions) for seat in self.seats]
        span = (self.game.weight or self.game.players[0].question).span
        if math.prod(shape) > limits.LIST_ITEMS:
            raise SpecError(
                f"there are more than {limits.LIST_ITEMS:,} combinations of questions",
                span,
                "use fewer players or questions",
            )
        grid = _grid(shape)
        columns = [
            stack(seat.questions).take(places)
            for seat, places in zip(self.seats, grid, strict=True)
        ]
        scope = self.constants.child(self.question_names(columns))
        weight = Evaluator().evaluate(self.game.weight, scope) if self.game.weight else 1
        first, inverse = distinct([weight], grid.shape[1])
        with located(span):
            values = [_as_weight(at(weight, row)) for row in first]
            total = sum(
                value * int(count)
                for value, count in zip(values, np.bincount(inverse), strict=True)
            )
            if not total:
                raise SpecError(
                    "every question has weight 0", help="let the referee ask at least one"
                )
        shares = [value / total for value in values]
        asked = np.flatnonzero(np.array(values, bool)[inverse])
        return {tuple(grid[:, row].tolist()): shares[inverse[row]] for row in asked}

    def question_names(self, questions: Sequence[Value]) -> dict[str, Value]:
        """The names that stand for the seats' questions, outside the strategies."""
        return self._names([seat.player.question for seat in self.seats], questions)

    def answer_names(self, answers: Sequence[Value]) -> dict[str, Value]:
        return self._names([seat.player.answer for seat in self.seats], answers)

    def asked_names(self, asked: Asked) -> dict[str, Value]:
        return self.question_names(
            [seat.questions[k] for seat, k in zip(self.seats, asked, strict=True)]
        )

    def wins(self, asked: Asked) -> Array:
        """Whether each combination of answers wins: `bool`, with one axis for each seat."""
        options = [seat.answers[place] for seat, place in zip(self.seats, asked, strict=True)]
        shape = list(map(len, options))
        grid = _grid(shape)
        columns = [
            stack(answers).take(places) for answers, places in zip(options, grid, strict=True)
        ]
        scope = self.constants.child(self.asked_names(asked) | self.answer_names(columns))
        won = Evaluator().evaluate_as(
            lambda value: truths(value, grid.shape[1]), self.game.win, scope
        )
        return np.reshape(won, shape)

    def _names(self, bindings: Sequence[Binding], values: Sequence[Value]) -> dict[str, Value]:
        names: dict[str, Value] = {}
        families: dict[str, list[Value]] = {}
        for seat, binding, value in zip(self.seats, bindings, values, strict=True):
            with located(binding.span):
                parts = unpack(binding.target, value)
            for name, part in parts.items():
                names[name] = part
                if seat.member is not None:
                    families.setdefault(name, []).append(part)
        return names | {name: join_members(*parts) for name, parts in families.items()}


def join_members(*values: Value) -> Value:
    """The members' values as one: bits run together, and anything else makes a list."""
    if all(isinstance(value, Bits) for value in values):
        return Bits("".join(value.text for value in values))
    if all(isinstance(value, Bits | BitColumns) for value in values):
        rows = next(value.rows for value in values if isinstance(value, Varying))
        return BitColumns(
            np.hstack([np.asarray(vector.bit_matrix(value, rows)) for value in values])
        )
    if all(isinstance(value, UnknownBits) for value in values):
        return UnknownBits(bit for value in values for bit in value)
    return make_list(values)


def _seat(context: Context, player: Player, member: int | None) -> Seat:
    scope = context.constants.child({} if member is None else {"seat": member})
    questions = _options(context, player.question, scope, "question")
    answers = []
    for question in context.evaluator.budget.loop(questions):
        with located(player.question.span):
            knowing = scope.child(unpack(player.question.target, question))
        answers.append(_options(context, player.answer, knowing, "answer"))
    return Seat(player, member, scope, questions, tuple(answers))


def _options(context: Context, binding: Binding, scope: Scope, noun: str) -> tuple[Value, ...]:
    options = tuple(context.evaluator.evaluate_as(elements, binding.items, scope))
    if not options:
        raise SpecError(
            f"there is no {noun} to choose from", binding.items.span, "list at least one"
        )
    if len(set(options)) < len(options):
        remedy = "list each once" + (
            ", and use `weight` to favour one" if noun == "question" else ""
        )
        raise SpecError(f"the same {noun} is listed twice", binding.items.span, remedy)
    return options


def _as_weight(value: Value) -> Fraction:
    weight = Fraction(inexact(real(value)))
    if weight < 0:
        raise SpecError(f"a weight cannot be {describe(value)}", help="keep it at 0 or above")
    return weight


def _grid(shape: Sequence[int]) -> Array:
    """Every combination of places: `int[len(shape), combinations]`, the last varying fastest."""
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    counted = np.arange(math.prod(shape))
    return np.array([counted // stride % size for stride, size in zip(strides, shape, strict=True)])
