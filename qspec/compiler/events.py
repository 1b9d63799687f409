"""Checks what `score`, `win` and `accept` can be.

The last two get a warning if they can be a number, since every number but 0 then counts as true.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np

from qspec.compiler.context import Context
from qspec.compiler.rules import Asked, Rules
from qspec.diagnostics import SpecError
from qspec.expr import syntax
from qspec.expr.columns import Array, Varying, distinct
from qspec.expr.intervals import Interval, IntervalEvaluator
from qspec.expr.rows import RowEvaluator, TooManyBits, tabulate
from qspec.expr.scope import Scope
from qspec.expr.values import Bits, Value, describe
from qspec.spec.model import Puzzle

_MOST_CIRCUITS_TRIED = 256
_MOST_BITS_TRIED = 12
_TRUTHS = (0, 1, Bits("0"), Bits("1"))


def check_payoff(context: Context, rules: Rules, questions: Sequence[Asked]) -> None:
    """A `win` is an error only on the answers that a strategy gives, if there is one."""
    game = rules.game
    results = map(rules.some_results, questions[:_MOST_CIRCUITS_TRIED])
    if not game.is_scored:
        _check(context, "win", game.payoff, chain.from_iterable(map(_distinct, results)))
        results = map(rules.some_results, () if game.has_strategy else questions[:1])
    for some in () if context.problems else results:
        rules.as_payoffs(some, some.rows if isinstance(some, Varying) else 1)


def check_puzzle_events(context: Context, puzzle: Puzzle, scopes: Sequence[Scope]) -> None:
    for output in puzzle.outputs:
        if output.name in ("win", "accept") and output.parameters is None:
            tried = scopes[:_MOST_CIRCUITS_TRIED]
            values = (value for scope in tried for value in _values(output.body, scope))
            _check(context, output.name, output.body, values)


def _check(context: Context, name: str, event: syntax.Expr, values: Iterator[Value]) -> None:
    if _is_a_condition(event):
        return
    with suppress(SpecError, StopIteration):  # an error is for the run to report, if it meets it
        stray = next(value for value in values if value not in _TRUTHS)
        context.warnings.add(
            f"`{name}` can be {describe(stray)}, and every value but 0 or none counts as true",
            event.span,
            "compare it with something, as in `... > 0`; a game's payoff belongs under `score`",
        )


def _is_a_condition(expr: syntax.Expr) -> bool:
    """Whether its form alone makes it true or false."""
    match expr:
        case syntax.Logic():
            return all(map(_is_a_condition, expr.operands))
        case syntax.Conditional():
            return _is_a_condition(expr.then) and _is_a_condition(expr.otherwise)
        case syntax.Unary():
            return expr.operator == "not"
    return isinstance(expr, syntax.Comparison)


def _values(expr: syntax.Expr, scope: Scope) -> list[Value]:
    """Every value that it can take or, if it reads too many bits for that, its bounds."""
    found: list[Value] = []

    def note(evaluator: RowEvaluator) -> Array:
        value = evaluator.evaluate(expr, scope)
        found.extend(() if evaluator.missing else _distinct(value))
        return np.zeros(0)

    try:
        tabulate(note, most_bits=_MOST_BITS_TRIED)
    except TooManyBits:
        bounds = Interval.of(IntervalEvaluator().evaluate(expr, scope))
        return [bounds.low, bounds.high]
    return found


def _distinct(value: Value) -> list[Value]:
    if not isinstance(value, Varying):
        return [value]
    return list(map(value.at, distinct([value], value.rows)[0]))
