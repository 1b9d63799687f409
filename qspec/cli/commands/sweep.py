from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from qspec import api
from qspec.cli import options
from qspec.cli.terminal import console, plain, print_diagnostics, print_json, progress_bar, table
from qspec.diagnostics import SpecError, plural
from qspec.files import write_file
from qspec.formatting import figure, figures
from qspec.outputs import guard_outputs
from qspec.runner import DEFAULT_ALPHA
from qspec.suites.sweeps.definition import Reading
from qspec.suites.sweeps.plot import check_plot_path, write_plot
from qspec.suites.sweeps.result import SweepResult
from qspec.suites.sweeps.running import run_sweep
from qspec.suites.sweeps.store import Store

_INTERRUPTED = 130  # as shells report Ctrl-C


def command(
    spec: options.SpecName,
    *,
    vary: Annotated[
        list[str],
        Option(
            metavar="NAME=VALUES",
            help="A param, depolarizing or readout: n=3..8, theta=0..pi or readout=0,1%,2%.",
        ),
    ],
    points: Annotated[
        int | None, Option(metavar="N", help="Points in a range. Default: 11, or every integer.")
    ] = None,
    figures: Annotated[
        list[str] | None,
        Option("--figure", metavar="EXPR", help="What to estimate, such as P(win). Repeatable."),
    ] = None,
    backend: options.BackendName = "auto",
    noise: options.NoiseText = None,
    shots: options.Shots = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    case: options.CaseName = None,
    alpha: options.Alpha = DEFAULT_ALPHA,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the table as CSV.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Plot to .png, .svg or .pdf.")] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the points here, and resume from here.")
    ] = None,
    jobs: Annotated[int, Option(metavar="N", help="Run on this many local processes.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Vary a param or a strength of noise, and estimate figures at each point."""
    if len(vary) > 1:
        raise SpecError("a sweep varies one thing", help="fix the rest with `--set` or `--noise`")
    loaded = api.load(spec)
    guard_outputs(csv, plot, inputs=loaded.sources)
    if save and not save.is_dir():
        guard_outputs(csv, plot, save, inputs=loaded.sources)
    if plot:
        check_plot_path(plot)
    try:
        with progress_bar("Sweeping") as show:
            result = run_sweep(
                loaded,
                vary[0],
                points=points,
                figures=figures or (),
                params=options.parse_settings(settings),
                case=case,
                backend=backend,
                noise=noise,
                shots=shots,
                seed=seed,
                alpha=alpha,
                save=save,
                jobs=jobs,
                scheduler=scheduler,
                progress=_listener(show),
            )
    except KeyboardInterrupt:
        _say("Interrupted. The finished points are kept, and the same command resumes.")
        raise typer.Exit(_INTERRUPTED) from None
    if as_json:
        print_json(result.to_json())
    else:
        _print(result)
    print_diagnostics(result.warnings, "warning")
    if csv:
        _say(f"wrote {write_file(csv, result.to_csv().encode())}")
    if plot:
        _say(f"wrote {write_plot(result, plot)}")


def _listener(show: Callable[[float], None]) -> Callable[[Store], None]:
    is_first = True

    def hear(store: Store) -> None:
        nonlocal is_first
        done, total = len(store.points), len(store.sweep.axis.values)
        if is_first and done:
            _say(f"resuming: {done:,} of {plural(total, 'point')} are in {store.path}")
        is_first = False
        show(done / total)

    return hear


def _say(text: str) -> None:
    console(stderr=True).print(plain(text), soft_wrap=True)


def _print(result: SweepResult) -> None:
    out, sweep, points = console(), result.sweep, result.points
    setting = [", ".join(dict.fromkeys(point.backend for point in points))]
    setting.append(plural(len(points), "point"))
    if shots := points[0].shots:
        setting += [f"{plural(shots, 'shot')} a circuit", f"seed {sweep.seed}"]
        setting.append(f"error budget {sweep.alpha:g}")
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


def _cells(reading: Reading) -> tuple[str, str]:
    if reading.value is None:
        return "", "no value"
    if reading.low is None or reading.high is None:
        return figure(reading.value), "unbounded"
    value, low, high = figures(reading.value, reading.low, reading.high)
    return value, "exact" if reading.low == reading.high else f"{low} to {high}"


def _conclusion(result: SweepResult) -> str | None:
    axis, verdicts = result.sweep.axis, set(map(result.advantage, result.points))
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
