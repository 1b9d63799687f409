"""Numbers short enough to read from the back of a room, yet never rounded into a certainty."""

import math
from fractions import Fraction

from qspec.expr.intervals import Real
from qspec.expr.values import show

_MOST_DIGITS = 12


def figure(value: Real) -> str:
    if abs(value) == math.inf:
        return "∞" if value > 0 else "-∞"
    if isinstance(value, int | Fraction):
        return show(value)
    spellings = (f"{value:.{digits}g}" for digits in range(5, _MOST_DIGITS + 1))
    return next((text for text in spellings if abs(float(text)) != 1), f"{value:.5g}")


def percent(share: Real) -> str:
    spellings = (f"{100 * float(share):.{places}f}" for places in range(1, _MOST_DIGITS - 2))
    uncertain = (text for text in spellings if 0 < float(text) < 100)
    return f"{next(uncertain, round(100 * share))}%"
