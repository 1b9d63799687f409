"""Decides claims: exactly on probabilities, and within an error budget on shots."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial

from qspec.diagnostics import SpecError
from qspec.expr.intervals import Interval, Real
from qspec.expr.operators import ORDERINGS
from qspec.judge.claims import BoundClaim
from qspec.judge.quantities import Estimate, Quantity
from qspec.judge.report import ClaimResult, Verdict
from qspec.judge.shots import Shots

TOLERANCE = 1e-9
_ROUNDING = 1e-13
_MOST_DOUBLINGS = 30


def judge_claim(bound: BoundClaim, shots: Shots, alpha: float) -> ClaimResult:
    """`alpha` bounds the chance that any interval behind this one verdict misses the truth."""
    claim = bound.claim
    estimates = {
        quantity: quantity.estimate(shots, ends) for quantity, ends in bound.ranges.items()
    }
    count = shots.effective_count if estimates else None

    result = partial(ClaimResult, claim.text, claim.span)
    if any(estimate.value is None for estimate in estimates.values()):
        return result(
            "inconclusive", "no shot meets its `given`" if count else "its `given` never holds"
        )
    try:
        left, right = bound.values(lambda quantity: estimates[quantity].value)
    except SpecError as error:
        return result(
            "inconclusive" if count else "fail", f"it has no value: {error.diagnostics[0].message}"
        )
    result = partial(result, value=float(left) if estimates else left, expected=right)
    if count is None:
        is_rational = not estimates and not isinstance(left - right, float)
        holds = _holds(
            claim.relation, left - right, bound.margin or 0, 0 if is_rational else TOLERANCE
        )
        return result("pass" if holds else "fail")

    def verdict_with(times_the_shots: float) -> Verdict:
        return _sampled_verdict(
            bound, left - right, _intervals(bound, estimates, count * times_the_shots, alpha)
        )

    verdict, seen = verdict_with(1), _intervals(bound, estimates, count, alpha)[0]
    needed, note = None, ""
    if verdict == "inconclusive":
        factor = _factor_that_settles(verdict_with)
        taken, unit = shots.effort
        needed = _rounded_up(factor * taken) if factor else None
        note = (
            f"about {needed:,} {unit} would settle it"
            if needed
            else f"too close to settle with more {unit}: for a tie, claim `==`"
        )
    elif verdict == "pass" and claim.relation == "==" and bound.margin is None:
        note = "consistent with the interval"
    return result(verdict, note, interval=(float(seen.low), float(seen.high)), shots_needed=needed)


def _holds(relation: str, difference: Real, margin: Real, tolerance: float) -> bool:
    if relation in ("==", "!="):
        return bool(abs(difference) <= margin + Fraction(tolerance)) == (relation == "==")
    return bool(ORDERINGS[relation](0 if abs(difference) <= tolerance else difference, 0))


def _intervals(
    bound: BoundClaim, estimates: Mapping[Quantity, Estimate], shots: float, alpha: float
) -> tuple[Interval, Interval]:
    each = alpha / len(estimates)
    return bound.intervals(lambda quantity: estimates[quantity].interval(shots, each))


def _sampled_verdict(
    bound: BoundClaim, estimate: Real, sides: tuple[Interval, Interval]
) -> Verdict:
    relation, difference = bound.claim.relation, _difference(*sides)
    if abs(estimate) < _ROUNDING:  # such as a certainty against sqrt(2)**2 / 2
        difference = Interval.hull([difference, 0])
    if bound.margin is not None:
        relation, difference = "<=", abs(difference) - Interval.of(bound.margin)
    if relation in ORDERINGS:
        ends = {ORDERINGS[relation](end, 0) for end in (difference.low, difference.high)}
        return "inconclusive" if len(ends) > 1 else "pass" if ends.pop() else "fail"
    if 0 not in difference:
        return "fail" if relation == "==" else "pass"
    if relation == "!=":
        return "fail" if difference.low == difference.high else "inconclusive"
    possible = _difference(*bound.intervals(bound.ranges.__getitem__))
    extent = possible.high - possible.low
    extent = (
        extent
        if math.isfinite(extent)
        else max(1, *(abs(side.low + side.high) / 2 for side in sides))
    )
    reach = max(difference.high - estimate, estimate - difference.low)
    return "pass" if math.isfinite(reach) and reach <= extent / 10 else "inconclusive"


def _difference(left: Interval, right: Interval) -> Interval:
    """Subtracts exactly, so that a bound just short of a float does not round onto it."""

    def exact(bounds: Interval) -> Interval:
        return Interval(
            *(end if abs(end) == math.inf else Fraction(end) for end in (bounds.low, bounds.high))
        )

    return exact(left) - exact(right)


def _factor_that_settles(verdict_with: Callable[[float], Verdict]) -> float | None:
    """How many times the shots would give a verdict, were the estimates to stay as they are."""
    if verdict_with(2**_MOST_DOUBLINGS) == "inconclusive":
        return None
    too_few, enough = 0.0, float(_MOST_DOUBLINGS)
    while enough - too_few > 0.02:
        middle = (too_few + enough) / 2
        too_few, enough = (
            (middle, enough) if verdict_with(2**middle) == "inconclusive" else (too_few, middle)
        )
    return float(2**enough)


def _rounded_up(shots: float) -> int:
    unit = 10 ** max(0, math.floor(math.log10(shots)) - 1)
    return int(math.ceil(shots / unit) * unit)
