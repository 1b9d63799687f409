"""A game's classical value: try every strategy of all players but one, who responds best.

Shared randomness cannot beat the best deterministic strategy, so only those are tried.
"""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from qspec.compiler.rules import Rules
from qspec.diagnostics import SpecError
from qspec.expr.columns import Array

_MOST_TABLE_ENTRIES = 1 << 24
_MOST_WORK = 4 * 10**9
_QUICK_WORK = 3 * 10**7
_ENTRIES_AT_ONCE = 1 << 20


def is_quick(rules: Rules) -> bool:
    """Whether the value is worth working out for a report that makes no claim about it."""
    return _work(rules) <= _QUICK_WORK and _table_entries(rules) <= _ENTRIES_AT_ONCE


@lru_cache(maxsize=8)
def classical_value(rules: Rules) -> Fraction:
    if _work(rules) > _MOST_WORK or _table_entries(rules) > _MOST_TABLE_ENTRIES:
        raise SpecError(
            "this game has too many strategies to find its classical value by trying them all",
            help="use fewer players, questions or answers, or state the value as a number",
        )
    denominator = math.lcm(*(weight.denominator for weight in rules.questions.values()))
    shape = [size for shape in _shapes(rules) for size in shape]
    table = np.zeros(shape, np.min_scalar_type(denominator))
    for asked, weight in rules.questions.items():
        wins = rules.wins(asked)
        place = tuple(
            part for pair in zip(asked, map(slice, wins.shape), strict=True) for part in pair
        )
        table[place][wins] = int(weight * denominator)
    order = np.argsort([questions * math.log(answers) for questions, answers in _shapes(rules)])
    axes = [axis for seat in order for axis in (2 * seat, 2 * seat + 1)]
    return Fraction(_best(table.transpose(axes)[None]), denominator)


def _best(tables: Array) -> int:
    """The best score in any of `[tables, question, answer, question, answer, ...]`."""
    if tables.ndim == 3:
        return int(tables.max(axis=2).sum(axis=1).max())
    return _extend(np.zeros_like(tables[:, :1, 0]), tables)


def _extend(scores: Array, tables: Array) -> int:
    """Go on from the first player's partial strategies, `scores[table, strategy, ...]`, to every
    answer to each question that is left in `tables`."""
    while tables.shape[1]:
        if scores.size * tables.shape[2] > _ENTRIES_AT_ONCE:
            if half := len(scores) // 2:
                return max(
                    _extend(scores[:half], tables[:half]), _extend(scores[half:], tables[half:])
                )
            if half := scores.shape[1] // 2:
                return max(_extend(scores[:, :half], tables), _extend(scores[:, half:], tables))
        extended = scores[:, :, None] + tables[:, None, 0]
        scores, tables = extended.reshape(len(scores), -1, *scores.shape[2:]), tables[:, 1:]
    return _best(scores.reshape(-1, *scores.shape[2:]))


def _shapes(rules: Rules) -> list[tuple[int, int]]:
    return [(len(seat.questions), max(map(len, seat.answers))) for seat in rules.seats]


def _table_entries(rules: Rules) -> int:
    return math.prod(questions * answers for questions, answers in _shapes(rules))


def _work(rules: Rules) -> int:
    *tried, last = sorted(_shapes(rules), key=lambda shape: shape[0] * math.log(shape[1]))
    return math.prod(
        int(answers ** min(questions, 64)) for questions, answers in tried
    ) * math.prod(last)
