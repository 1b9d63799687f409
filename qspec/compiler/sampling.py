"""Draws at random: a game's questions in proportion to their weights, and a puzzle's values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from qspec.compiler.rules import Asked, Rules
from qspec.diagnostics import SpecError, located
from qspec.expr.columns import Array
from qspec.expr.intervals import EVERYTHING, ZERO_TO_ONE, Bounded, Interval, IntervalEvaluator
from qspec.expr.scope import Formula, Scope
from qspec.expr.symbolic import UnknownBits
from qspec.expr.syntax import Expr
from qspec.expr.values import Bits, Value

DRAWS_BEFORE_A_RUN = 64  # the sample that is checked, drawn and exported
MOST_TRIES_PER_DRAW = 1_000
_TRIES_AT_ONCE = 4_096
_TRIES_BEFORE_GIVING_UP = 16 * _TRIES_AT_ONCE


def draw_questions(rules: Rules, draws: int, seed: int) -> list[Asked]:
    stream = _stream(seed)
    if not rules.is_listable:
        return _by_rejection(rules, draws, stream)
    places, weights, kinds = rules.listing
    cumulative = np.cumsum(np.array(weights, float)[kinds])
    picked = np.searchsorted(cumulative, _uniform(stream, draws) * cumulative[-1], side="right")
    return list(map(tuple, places[:, picked].T.tolist()))


def draw_places(sizes: Sequence[int], draws: int, seed: int) -> list[list[int]]:
    """For each draw, a uniform place in each of some lists."""
    places: list[list[int]] = (
        (_uniform(_stream(seed), (draws, len(sizes))) * sizes).astype(int).tolist()
    )
    return places


def _stream(seed: int) -> np.random.PCG64:
    """Only a bit generator's raw stream is the same in every NumPy, as a resumed job needs."""
    return np.random.PCG64(list(f"questions {seed}".encode()))


def _by_rejection(rules: Rules, draws: int, stream: np.random.PCG64) -> list[Asked]:
    """Propose questions uniformly, and keep each in proportion to its weight."""
    sizes = np.array([[len(seat.questions)] for seat in rules.seats])
    ceiling, tries = _weight_ceiling(rules), 0
    drawn: list[Asked] = []
    while len(drawn) < draws:
        if tries >= _TRIES_BEFORE_GIVING_UP and len(drawn) * MOST_TRIES_PER_DRAW < tries:
            raise SpecError(
                "there are too many questions to list, and nearly all have weight 0 or next to "
                f"it: {tries:,} tries at random gave {len(drawn):,} to ask",
                rules.weight_span,
                "use fewer players, or list only the questions that the referee asks",
            )
        places = (_uniform(stream, (len(sizes), _TRIES_AT_ONCE)) * sizes).astype(int)
        weights, kinds = rules.weights(places)
        chances = np.array([weight and weight / ceiling for weight in weights], float)[kinds]
        drawn += map(tuple, places[:, _uniform(stream, _TRIES_AT_ONCE) < chances].T.tolist())
        tries += _TRIES_AT_ONCE
    return drawn[:draws]


def _uniform(stream: np.random.PCG64, shape: int | tuple[int, int]) -> Array:
    return np.asarray((stream.random_raw(shape) >> np.uint64(11)) / 2**53)


def _weight_ceiling(rules: Rules) -> Value:
    if not rules.game.weight:
        return 1
    scope = rules.constants.child(_any_questions(rules))
    with located(rules.weight_span):
        ceiling = Interval.of(_Lenient().evaluate(rules.game.weight, scope)).high
        if ceiling == math.inf:
            raise SpecError(
                "there are too many questions to list, and drawing them needs a largest weight",
                help="bound it, as in `min(weight, 10)`",
            )
    return ceiling


class _Lenient(IntervalEvaluator):
    """A part with no known bounds may be anything, which a comparison or `min` still bounds."""

    def evaluate(self, expr: Expr, scope: Scope) -> Value:
        with suppress(SpecError):
            return super().evaluate(expr, scope)
        return EVERYTHING


def any_round(rules: Rules) -> dict[str, Value]:
    """Questions, answers and the payoff, as intervals that cover whatever is asked and answered."""
    covering = _any_questions(rules) | any_answers(rules)
    names: dict[str, Value] = {name: Bounded(bounds) for name, bounds in covering.items()}
    if rules.game.is_scored:
        return names | {"score": Formula(rules.game.payoff, rules.constants.child(names))}
    return names | {"win": Bounded(ZERO_TO_ONE)}


def _any_questions(rules: Rules) -> dict[str, Value]:
    return rules.question_names([covering(seat.questions) for seat in rules.seats])


def any_answers(rules: Rules) -> dict[str, Value]:
    return rules.answer_names(
        [covering([a for answers in seat.answers for a in answers]) for seat in rules.seats]
    )


def covering(values: Sequence[Value]) -> Value:
    kinds = set(map(type, values))
    if kinds in ({Bits}, {tuple}) and len(set(map(len, values))) == 1:
        if kinds == {Bits}:
            return UnknownBits([ZERO_TO_ONE] * len(values[0]))
        return tuple(map(covering, zip(*values, strict=True)))
    with suppress(SpecError):
        return Interval.hull(values)
    return EVERYTHING
