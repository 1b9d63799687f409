"""The figures of a report that decide nothing: named ones, and histograms."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from qspec.diagnostics import SpecError
from qspec.expr.columns import make_list, tally
from qspec.expr.values import Value, show
from qspec.verdicts.claims import BoundExpressions
from qspec.verdicts.measuring import Measured
from qspec.verdicts.report import FigureResult, Histogram
from qspec.verdicts.shots import Shots
from qspec.verdicts.verdicts import TOLERANCE

_MOST_VALUES = 32


def figure_result(name: str, bound: BoundExpressions, shots: Shots, alpha: float) -> FigureResult:
    if bound.lack_in(shots):
        return FigureResult(name)
    with suppress(SpecError):  # such as 0/0
        if bound.quantities and shots.effective_count:
            if (measured := Measured(bound, shots, alpha)).has_every_quantity:
                (value,), (ends,) = measured.values(), measured.intervals()
                interval = float(ends.low), float(ends.high)
                return FigureResult(name, float(value), interval, measured.standard_error())
        elif (found := bound.exactly(shots)) is not None:
            (value,) = bound.values(lambda quantity: found[quantity].value)
            (ends,) = bound.intervals(lambda quantity: found[quantity].interval)
            is_zero = 0 in ends and abs(value) < TOLERANCE  # but for rounding
            return FigureResult(name, 0 if is_zero else float(value) if found else value)
    return FigureResult(name)


def histogram(names: Sequence[str], shots: Shots) -> Histogram:
    """Several names are tabulated jointly."""
    shares: defaultdict[Value, float] = defaultdict(float)
    present = shots.weights[~shots.is_empty].sum() if shots.is_empty.any() else 1
    for trial, evaluator, weights in shots:
        columns = [evaluator.resolve(trial.scope.find(name)[0]) for name in names]
        for value, share in tally(make_list(columns), weights).items():
            shares[value] += share / present
    commonest = sorted(shares, key=lambda value: -round(shares[value], 12))[:_MOST_VALUES]
    in_order = sorted(commonest, key=lambda values: list(map(_natural_order, values)))
    shown = {", ".join(map(show, values)): shares[values] for values in in_order}
    return Histogram(", ".join(names), shown, len(shares) - len(commonest))


def _natural_order(value: Value) -> tuple[int, float, str]:
    is_number = isinstance(value, int | float | Fraction)
    return (0, value, "") if is_number else (1 + (value is None), 0, show(value))
