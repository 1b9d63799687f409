"""A plan's shots, ready for expressions to be evaluated on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from qspec.backends.counts import Counts
from qspec.compiler.plan import Trial
from qspec.expr.columns import Array
from qspec.expr.rows import RowEvaluator


@dataclass(frozen=True)
class Shots:
    trials: Sequence[Trial]
    counts: Sequence[Counts]
    draws: int | None = None  # if the questions were sampled

    @cached_property
    def effective_count(self) -> float | None:
        """One over the largest weight of a shot, or `None` for exact probabilities.

        The shots of one drawn question are not independent of one another, so they count as one.
        """
        if self.draws:
            return self.draws
        pairs = zip(self.trials, self.counts, strict=True)
        weights = [trial.weight / counts.shots for trial, counts in pairs if counts.shots]
        return float(1 / max(weights)) if weights else None

    @property
    def effort(self) -> tuple[int, str]:
        """What to ask for more of, to narrow the intervals, and how many there were."""
        return (self.draws, "draws") if self.draws else (self.counts[0].shots or 0, "shots")

    def __iter__(self) -> Iterator[tuple[Trial, RowEvaluator, Array]]:
        """Batches of distinct outcomes, each with its share of the whole run."""
        for trial, counts in zip(self.trials, self.counts, strict=True):
            scale = float(trial.weight) / (counts.shots or 1)
            for outcomes, tallies in counts.chunks():
                yield trial, RowEvaluator(outcomes, trial.circuit.outcome_bits), tallies * scale
