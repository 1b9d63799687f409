"""A finished sweep, and where in it a game's quantum advantage ends."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, Literal

from qspec.judge.verdicts import TOLERANCE
from qspec.suites.sweeps.definition import WIN_RATE, Point, Reading, Sweep

FORMAT = 1

Advantage = Literal["yes", "no", "unclear"]


@dataclass(frozen=True)
class Ending:
    """The intervals show an advantage at `after`, and none at `before`, where those are known."""

    estimate: float  # where the straight line between two points meets the classical value
    after: float | None
    before: float | None


@dataclass(frozen=True)
class SweepResult:
    sweep: Sweep
    points: tuple[Point, ...]  # in the order of the axis

    def advantage(self, point: Point) -> Advantage | None:
        """`None` unless the point has both a win rate and a classical value."""
        lead = self._lead(point)
        if lead is None or lead.low is None or lead.high is None:
            return None
        return "yes" if lead.low > TOLERANCE else "no" if lead.high <= TOLERANCE else "unclear"

    @property
    def ending(self) -> Ending | None:
        """The first place where, as the axis rises, the win rate falls to the classical value."""
        leads = sorted(self._leads(), key=lambda lead: lead[0])
        for (left, ahead, _), (right, behind, _) in pairwise(leads):
            if ahead > TOLERANCE >= behind:
                shown = [at for at, _, verdict in leads if verdict == "yes" and at <= left]
                gone = [at for at, _, verdict in leads if verdict == "no" and at >= right]
                estimate = min(right, left + (right - left) * ahead / (ahead - behind))
                return Ending(estimate, max(shown, default=None), min(gone, default=None))
        return None

    def to_json(self) -> dict[str, Any]:
        """The object that `schemas/sweep.schema.json` describes."""
        sweep, axis = self.sweep, self.sweep.axis
        points = [
            {
                "at": axis.values[point.index],
                "position": axis.positions[point.index] if axis.positions else None,
                "backend": point.backend,
                "shots": point.shots,
                "seed": point.seed,
                "figures": [
                    {"figure": figure, "value": found.value, "interval": [found.low, found.high]}
                    for figure, found in zip(sweep.figures, point.readings, strict=True)
                ],
                "classical_value": point.classical_value,
                "advantage": self.advantage(point),
            }
            for point in self.points
        ]
        return {
            "format": FORMAT,
            "title": sweep.spec.title,
            "vary": axis.name,
            "is_noise": axis.is_noise,
            "seed": sweep.seed,
            "alpha": sweep.alpha,
            "points": points,
            "advantage_ends": self.ending and asdict(self.ending),
        }

    def to_csv(self) -> str:
        """A row for each figure at each point."""
        sweep, axis, text = self.sweep, self.sweep.axis, io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        columns = "figure value low high classical_value advantage backend shots seed"
        writer.writerow([axis.name, *columns.split()])
        for point in self.points:
            at = axis.positions[point.index] if axis.positions else axis.values[point.index]
            for figure, found in zip(sweep.figures, point.readings, strict=True):
                row = [at, figure, found.value, found.low, found.high, point.classical_value]
                row += [self.advantage(point), point.backend, point.shots, point.seed]
                writer.writerow(map(_cell, row))
        return text.getvalue()

    def _lead(self, point: Point) -> Reading | None:
        """The win rate less the classical value."""
        if WIN_RATE not in self.sweep.figures or (bound := point.classical_value) is None:
            return None
        rate = point.readings[self.sweep.figures.index(WIN_RATE)]
        return Reading(*(None if end is None else end - bound for end in asdict(rate).values()))

    def _leads(self) -> Iterator[tuple[float, float, Advantage | None]]:
        for position, point in zip(self.sweep.axis.positions or (), self.points, strict=False):
            if (lead := self._lead(point)) and lead.value is not None:
                yield position, lead.value, self.advantage(point)


def _cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula or a number stays text."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    is_at_risk = isinstance(value, str) and value.startswith(tuple("=+-@\t\r0123456789"))
    return f"'{value}" if is_at_risk else value
