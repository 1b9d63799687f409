"""What `P(...)` and `mean(...)` ask for, and what the shots say of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from qspec.compiler.plan import Trial
from qspec.diagnostics import SpecError, located
from qspec.expr import vector
from qspec.expr.columns import Array, Column, lift, truths
from qspec.expr.intervals import ZERO_TO_ONE, Interval, IntervalEvaluator
from qspec.expr.numbers import to_float
from qspec.expr.rows import RowEvaluator, TooManyBits, tabulate
from qspec.expr.scope import Scope
from qspec.expr.syntax import Expr
from qspec.expr.values import Value
from qspec.judge.shots import Shots
from qspec.judge.statistics import mean_interval, share_interval

_MOST_BITS_TRIED = 16


@dataclass(frozen=True)
class Quantity:
    """The mean of a value, or the probability of an event, over the shots where `given` holds."""

    value: Expr
    given: Expr | None
    is_event: bool
    names: tuple[tuple[str, Value], ...] = ()  # bound by a comprehension or function around it

    def on(
        self, trial: Trial, evaluator: RowEvaluator, *, lenient: bool = False
    ) -> tuple[Array, Array]:
        """The rows where `given` holds, and the value on them. If lenient, `none` gives NaN."""
        scope = self._scope(trial)
        kept = evaluator.holds(self.given, scope) if self.given else np.ones(evaluator.rows, bool)
        rows = int(kept.sum())
        if evaluator.rows and not rows:
            return kept, np.zeros(0)
        value = evaluator.evaluate(self.value, scope.where(kept) if self.given else scope)
        with located(self.value.span):
            if self.is_event:
                return kept, truths(value, rows).astype(float)
            if (whole := vector.integers(value)) is None:
                floats = lift(lambda v: math.nan if lenient and v is None else to_float(v), value)
                whole = floats.data if isinstance(floats, Column) else np.array(floats)
        return kept, np.broadcast_to(whole.astype(float), rows)

    def range(self, trials: Sequence[Trial]) -> Interval:
        """Bounds on the value for any outcome at all, known before any shot is seen."""
        if self.is_event:
            return ZERO_TO_ONE
        ranges = [bounds for trial in trials if (bounds := self._range_in(trial))]
        return Interval.hull(ranges or [0])

    def estimate(self, shots: Shots, bounds: Interval) -> Estimate:
        above = below = left_out = 0.0
        for trial, evaluator, weights in shots:
            kept, values = self.on(trial, evaluator)
            above += float(weights[kept] @ (values - float(bounds.low)))
            below += float(weights[kept] @ (float(bounds.high) - values))
            left_out += float(weights[~kept].sum())
        if bounds.low == bounds.high:
            return Estimate(bounds, Fraction(left_out < 1 - 1e-12), Fraction(0), bool(self.given))
        part, rest = (
            Fraction(sum_) / Fraction(bounds.high - bounds.low) for sum_ in (above, below)
        )
        total = part + rest + Fraction(left_out)
        return Estimate(bounds, part / total, rest / total, bool(self.given))

    def _scope(self, trial: Trial) -> Scope:
        return trial.scope.child(dict(self.names))

    def _range_in(self, trial: Trial) -> Interval | None:
        try:
            lenient = partial(self.on, trial, lenient=True)
            _, values = tabulate(
                lambda evaluator: lenient(evaluator)[1], most_bits=_MOST_BITS_TRIED
            )
            values = values[~np.isnan(values)]
            return Interval(float(values.min()), float(values.max())) if len(values) else None
        except (TooManyBits, SpecError):
            pass
        remedy = "bound it, as in `min(max(value, 0), 10)`, or use `--backend exact`"
        error = SpecError(
            "`mean` needs a range, and none follows from this", self.value.span, remedy
        )
        try:
            bounds = Interval.of(IntervalEvaluator().evaluate(self.value, self._scope(trial)))
            if math.isfinite(bounds.high - bounds.low):
                return bounds
        except (SpecError, OverflowError):
            pass
        raise error


@dataclass(frozen=True)
class Estimate:
    """With the value scaled from `bounds` to u in [0, 1]: the means of u and of 1 - u, where a shot
    that `given` leaves out adds to neither."""

    bounds: Interval
    part: Fraction
    rest: Fraction
    is_conditional: bool

    @property
    def value(self) -> Fraction | None:
        if not self.part + self.rest:
            return None
        low, high = Fraction(self.bounds.low), Fraction(self.bounds.high)
        return low + (high - low) * self.part / (self.part + self.rest)

    def interval(self, shots: float, alpha: float) -> Interval:
        if self.is_conditional:
            scaled = share_interval(self.part, self.rest, shots, alpha)
        else:
            scaled = mean_interval(self.part, shots, alpha)
        low, high = Fraction(self.bounds.low), Fraction(self.bounds.high)
        return Interval(low + (high - low) * scaled.low, low + (high - low) * scaled.high)
