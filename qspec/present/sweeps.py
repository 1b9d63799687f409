"""A sweep, for a terminal."""

from qspec.diagnostics import plural
from qspec.formatting import figure, figures
from qspec.present.console import console, plain, table
from qspec.sweeps.definition import FigureAt
from qspec.sweeps.result import Sweep


def print_sweep(result: Sweep) -> None:
    out, sweep, points = console(), result.definition, result.points
    setting = [", ".join(dict.fromkeys(point.backend for point in points))]
    setting.append(plural(len(points), "point"))
    if shots := points[0].shots:
        setting += [f"{plural(shots, 'shot')} a circuit", f"seed {sweep.options.seed}"]
        setting.append(f"error budget {sweep.options.alpha:g}")
    is_game = any(map(result.advantage, points))
    rows = table(f">{sweep.axis.name}")
    for name in sweep.figures:
        rows.add_column(plain(name), justify="right", overflow="fold")
        rows.add_column("interval", overflow="fold")
    for header in ("classical", "advantage") if is_game else ():
        rows.add_column(header)
    for value, point in zip(sweep.axis.values, points, strict=True):
        cells = [cell for reading in point.readings for cell in _cells(reading)]
        against = [figure(point.classical_value), result.advantage(point) or ""]
        rows.add_row(plain(value), *cells, *against * is_game)
    out.print(plain(sweep.spec.title, "bold"))
    out.print(plain(", ".join(setting), "dim"))
    out.print()
    out.print(rows)
    if remarks := [*result.notes, *filter(None, [_conclusion(result) if is_game else None])]:
        out.print()
        out.print(plain("\n".join(remarks)))


def _cells(reading: FigureAt) -> tuple[str, str]:
    if reading.value is None:
        return "", "no value"
    if reading.low is None or reading.high is None:
        return figure(reading.value), "unbounded"
    value, low, high = figures(reading.value, reading.low, reading.high)
    return value, "exact" if reading.low == reading.high else f"{low} to {high}"


def _conclusion(result: Sweep) -> str | None:
    axis, verdicts = result.definition.axis, set(map(result.advantage, result.points))
    if not (crossing := result.crossing):
        if {"yes", "no"} <= verdicts and axis.positions:
            return "The quantum advantage comes and goes, so there is no one threshold."
        if not axis.is_noise:
            return None
        if "yes" not in verdicts:
            return "No point shows a quantum advantage."
        return "The quantum advantage does not end in this range."
    words = ("shown at", "gone at") if crossing.ends else ("absent at", "shown at")
    bounds = [
        f"{word} {at:g}"
        for word, at in zip(words, (crossing.after, crossing.before), strict=True)
        if at is not None
    ]
    place = f"{axis.name} = {crossing.estimate:{'.0f' if axis.is_whole else '.3g'}}"
    event = f"{'ends' if crossing.ends else 'begins'} {'by' if axis.is_whole else 'near'}"
    return f"The quantum advantage {event} {place}: {', '.join(bounds) or 'no point settles it'}."
