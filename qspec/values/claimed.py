"""A game's values as claims read them. Each is an error if it cannot be had."""

from fractions import Fraction
from functools import lru_cache

from qspec.diagnostics import LimitError
from qspec.expr.intervals import Interval
from qspec.values.bounds import GameBounds, Search
from qspec.values.classical import SECONDS
from qspec.values.table import PayoffTable

QUANTUM_TOLERANCE = 1e-6  # of an equality with `quantum_value`
_QUICK_PAYOFFS = 100
_SIMPLEST_DENOMINATOR = 10_000


@lru_cache(maxsize=8)
def quantum_value(table: PayoffTable) -> Interval:
    """The two bounds of an analysis with the default effort and a fixed seed."""
    bounds = GameBounds(table, Search())
    bounds.solve()
    if bounds.notes and bounds.has_gap():
        cause = bounds.notes[0].message
        remedy = "write a number here instead; `qspec analyze` gives what bounds it can"
        raise LimitError(f"the quantum value cannot be bounded: {cause}", help=remedy)
    lower = bounds.classical.lower if bounds.classical and not bounds.found else bounds.lower
    upper = min(bounds.least_bound()[1], table.value(table.most_points))
    return Interval(min(lower, upper), max(lower, upper))


def quantum_is_quick(table: PayoffTable) -> bool:
    """Whether the bounds are worth working out for a report that makes no claim about them."""
    return table.dense_size <= _QUICK_PAYOFFS


@lru_cache(maxsize=8)
def claimed_nonsignalling_value(table: PayoffTable) -> float:
    """The solver's excess would fail a true `<=`, so a simple fraction that near is preferred."""
    from qspec.values.nonsignalling import nonsignalling_value  # loads SciPy

    bound = nonsignalling_value(table, SECONDS)
    simple = Fraction(bound).limit_denominator(_SIMPLEST_DENOMINATOR)
    return float(simple) if abs(simple - bound) < 1e-11 * min(float(table.spread), 100) else bound
