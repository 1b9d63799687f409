from pathlib import Path
from typing import Annotated

import typer

from qspec import api
from qspec.cli import options
from qspec.cli.report import print_report
from qspec.cli.terminal import Exit, print_json, progress_bar
from qspec.runner import DEFAULT_ALPHA


def command(
    spec: options.SpecName,
    *,
    backend: options.BackendName = "auto",
    shots: options.Shots = None,
    seed: options.Seed = None,
    draws: options.Draws = None,
    settings: options.Settings = None,
    case: options.CaseName = None,
    noise: options.NoiseText = None,
    alpha: options.Alpha = DEFAULT_ALPHA,
    optimize: options.Optimize = True,
    as_json: options.AsJson = False,
    save: Annotated[
        Path | None, typer.Option("--save", metavar="FILE", help="Keep the run.")
    ] = None,
) -> None:
    """Compile a spec, run it, and judge its claims."""
    with progress_bar("Running") as progress:
        report = api.run(
            spec,
            backend=backend,
            shots=shots,
            seed=seed,
            draws=draws,
            alpha=alpha,
            noise=noise,
            params=options.parse_settings(settings),
            case=case,
            optimize=optimize,
            progress=progress,
        )
    if as_json:
        print_json(report.to_json())
    else:
        print_report(report)
    if save:
        from qspec.hardware.saved_runs import save_run

        save_run(report, save)
    raise typer.Exit(Exit.of(report.verdict))
