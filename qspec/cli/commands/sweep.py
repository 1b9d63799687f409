from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from qspec.cli import options
from qspec.cli.report import figure, interval
from qspec.cli.terminal import console, plain, print_json, progress_bar, table
from qspec.diagnostics import SpecError, plural
from qspec.files import write_file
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
    files = [path.resolve() for path in (csv, plot, save) if path]
    if len(set(files)) < len(files):
        raise SpecError(
            "`--csv`, `--plot` and `--save` name the same file", help="give each its own"
        )
    if plot:
        check_plot_path(plot)
    try:
        with progress_bar("Sweeping") as show:
            result = run_sweep(
                spec,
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
    if is_game and (sweep.axis.is_noise or result.ending):
        out.print()
        out.print(_conclusion(result))


def _cells(reading: Reading) -> tuple[str, str]:
    if reading.value is None:
        return "", "no value"
    if reading.low is None or reading.high is None:
        return figure(reading.value), "unbounded"
    is_exact = reading.low == reading.high
    return figure(reading.value), interval(None if is_exact else (reading.low, reading.high))


def _conclusion(result: SweepResult) -> str:
    if not (ending := result.ending):
        verdicts = set(map(result.advantage, result.points))
        if "yes" not in verdicts:
            return "No point shows a quantum advantage."
        return "The quantum advantage does not end in this range."
    bounds = [
        f"{words} {at:g}"
        for words, at in (("shown at", ending.after), ("gone at", ending.before))
        if at is not None
    ]
    place = f"{result.sweep.axis.name} = {ending.estimate:.3g}"
    return f"The quantum advantage ends near {place}: {', '.join(bounds) or 'no point settles it'}."
