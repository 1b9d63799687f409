"""Confidence intervals that hold at any number of shots.

For independent shots with values in [0, 1] and weights that add up to 1, the weighted mean is
below q with probability at most exp(-n KL(q, p)), where p is its expectation and n is one over the
largest weight (Chernoff and Hoeffding). The interval is every p that this does not rule out.
"""

import math
from fractions import Fraction

from qspec.expr.intervals import Interval

_BISECTIONS = 60
_LEAST_LOG = -700.0


def mean_interval(mean: Fraction | float, shots: float, alpha: float) -> Interval:
    """Bounds that miss the true mean with probability at most `alpha`."""
    allowed = (math.log(2) - math.log(alpha)) / shots
    return Interval(_lower_bound(float(mean), allowed), 1 - _lower_bound(float(1 - mean), allowed))


def share_interval(
    part: Fraction | float, rest: Fraction | float, shots: float, alpha: float
) -> Interval:
    """Bounds on A / (A + B), from the observed means of A and B."""
    a, b = (mean_interval(mean, shots, alpha / 2) for mean in (part, rest))
    return Interval(a.low / (a.low + b.high), a.high / (a.high + b.low))


def divergence(observed: float, true: float) -> float:
    """The Kullback-Leibler divergence between two coins."""
    heads = observed * (math.log(observed) - math.log(true)) if observed else 0.0
    tails = (1 - observed) * (math.log1p(-observed) - math.log1p(-true)) if observed < 1 else 0.0
    return heads + tails


def _lower_bound(mean: float, allowed: float) -> Fraction:
    """A fraction, so that one minus a tiny bound is still less than one."""
    if mean <= 0:
        return Fraction(0)
    ruled_out, possible = _LEAST_LOG, math.log(mean)
    for _ in range(_BISECTIONS):
        middle = (ruled_out + possible) / 2
        if math.exp(middle) < 1 and divergence(mean, math.exp(middle)) > allowed:
            ruled_out = middle
        else:
            possible = middle
    return Fraction(math.exp(ruled_out))
