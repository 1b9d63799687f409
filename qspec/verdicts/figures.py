"""The figures of a report that decide nothing: named ones, win rates, losses and histograms."""

import math
from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction

import numpy as np

from qspec.compiler.rules import Rules
from qspec.diagnostics import SpecError, located
from qspec.expr.columns import make_list, take, tally, truths
from qspec.expr.intervals import Interval, Real
from qspec.expr.values import Value, show
from qspec.values.classical import classical_value, is_quick
from qspec.verdicts.claims import BoundExpressions
from qspec.verdicts.estimates import Estimate
from qspec.verdicts.measuring import Measured
from qspec.verdicts.report import FigureResult, GameFigures, Histogram, Loss, WinRate
from qspec.verdicts.shots import Shots
from qspec.verdicts.statistics import divergence, mean_interval
from qspec.verdicts.verdicts import TOLERANCE

_MOST_LOSSES = 12
_MOST_VALUES = 32


def figure_result(name: str, bound: BoundExpressions, shots: Shots, alpha: float) -> FigureResult:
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


def game_figures(rules: Rules, shots: Shots, alpha: float, bound_is_claimed: bool) -> GameFigures:
    bound = classical_value(rules) if bound_is_claimed or is_quick(rules) else None
    if not shots.trials:
        return GameFigures(bound)
    names = [name for player in rules.game.players for name in player.answer.names]
    won, lost = np.zeros((2, len(shots.trials)))
    losses: list[Loss] = []
    for place, trial, evaluator, tallies in shots.batches():
        with located(rules.game.win.span):
            wins = truths(evaluator.resolve(trial.scope.find("win")[0]), evaluator.rows)
        won[place] += tallies[wins].sum()
        lost[place] += tallies[~wins].sum()
        if not wins.all():
            answers = make_list([evaluator.resolve(trial.scope.find(name)[0]) for name in names])
            losing = tally(
                take(answers, np.flatnonzero(~wins)), tallies[~wins] / shots.taken[place]
            )
            for given, share in Counter(losing).most_common(_MOST_LOSSES):
                spelt = ", ".join(
                    f"{name}={show(value)}" for name, value in zip(names, given, strict=True)
                )
                losses.append(Loss(trial.label, spelt, share))

    def rate(label: str, mean: Real, bounds: Interval | None) -> WinRate:
        return WinRate(
            label, float(mean), (float(bounds.low), float(bounds.high)) if bounds else None
        )

    by_question = [
        rate(trial.label, mean, mean_interval(mean, counts.shots, alpha) if counts.shots else None)
        for trial, counts, mean in zip(shots.trials, shots.counts, won / (won + lost), strict=True)
    ]
    estimate = Estimate.of_event(shots, won, lost)
    overall = rate(
        "all", estimate.value, estimate.interval(alpha) if shots.effective_count else None
    )
    commonest = sorted(losses, key=lambda loss: -loss.share)[:_MOST_LOSSES]
    chance = _log10_chance(overall.rate, bound, shots.effective_count)
    return GameFigures(bound, overall, tuple(by_question), tuple(commonest), chance)


def _log10_chance(rate: float, classical: Fraction | None, count: float | None) -> float | None:
    """The Chernoff bound on a classical strategy's chance of winning at this rate or above."""
    if classical is None or count is None:
        return None
    if not 0 < classical < rate:
        return 0.0
    return -count * divergence(rate, float(classical)) / math.log(10)


def histogram(name: str, shots: Shots) -> Histogram:
    shares: defaultdict[Value, float] = defaultdict(float)
    for trial, evaluator, weights in shots:
        for value, share in tally(evaluator.resolve(trial.scope.find(name)[0]), weights).items():
            shares[value] += share
    commonest = sorted(shares, key=lambda value: -round(shares[value], 12))[:_MOST_VALUES]
    shown = {show(value): shares[value] for value in sorted(commonest, key=_natural_order)}
    return Histogram(str(name), shown, len(shares) - len(commonest))


def _natural_order(value: Value) -> tuple[int, float, str]:
    is_number = isinstance(value, int | float | Fraction)
    return (0, value, "") if is_number else (1 + (value is None), 0, show(value))
