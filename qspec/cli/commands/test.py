import os
import sys
from contextlib import nullcontext, redirect_stdout
from itertools import takewhile
from typing import Annotated

import typer

from qspec.backends.registry import is_hardware
from qspec.cli import options
from qspec.cli.terminal import Exit, print_diagnostics, print_json
from qspec.diagnostics import SpecError
from qspec.runner import DEFAULT_ALPHA
from qspec.spec.library import find_spec

SETTINGS = {"context_settings": {"ignore_unknown_options": True}}

# Where several outcomes occur, the first of these decides.
_EXITS = {
    "error": Exit.BAD_INPUT,
    "unavailable": Exit.BACKEND,
    "fail": Exit.FAIL,
    "inconclusive": Exit.INCONCLUSIVE,
}
_OPTIONS_OF_RUN = {
    "--set": "put the setting under `cases` in the spec, or try it once with `qspec run --set`",
    "--case": "select a case as `FILE::NAME`, or with `-k`",
    "--save": "keep the results with `--junitxml FILE` or `--json`",
}


def command(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...",
            help="Folders, specs or FILE::CASE, then any of pytest's options, such as -k, -n, -x "
            "or --junitxml.",
        ),
    ],
    *,
    backends: Annotated[
        list[str] | None,
        typer.Option(
            "--backend",
            metavar="NAME",
            help="Repeat it for a matrix. Without it: exact where quick, else a sampler.",
        ),
    ] = None,
    shots: options.Shots = None,
    seed: options.Seed = None,
    noise: options.NoiseText = None,
    alpha: options.Alpha = DEFAULT_ALPHA,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="List the changes to steps that no claim notices.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Run every case of every spec as a test, within one error budget."""
    from qspec.pytest_plugin.front import run_suite

    for option in (argument.partition("=")[0] for argument in arguments):
        if option in _OPTIONS_OF_RUN:
            raise SpecError(f"`qspec test` takes no `{option}`", help=_OPTIONS_OF_RUN[option])
    paths = list(takewhile(lambda argument: not argument.startswith("-"), arguments))
    given = {"shots": shots, "seed": seed, "noise": noise, "alpha": alpha}
    flags = [f"--qspec-{name}={value}" for name, value in given.items() if value is not None]
    flags += [f"--qspec-backend={backend}" for backend in backends or ()]
    flags += ["--qspec-mutate"] * mutate
    if any(map(is_hardware, backends or ())):
        flags.append("--capture=no")  # the job's id and its place in the queue must show
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        suite = run_suite(list(map(_located, paths)), [*flags, *arguments[len(paths) :]])
    if suite.is_empty:
        raise SpecError(
            "there is nothing to test",
            help="a spec is a `.yaml` or `.yml` file with a top-level `qspec:` key; "
            "check the paths, and any `-k`",
        )
    code = next((_EXITS[outcome] for outcome in _EXITS if outcome in suite.outcomes), Exit.PASS)
    if as_json:
        print_json(suite.to_json())
    print_diagnostics(suite.warnings, "warning")
    raise typer.Exit(code)


def _located(argument: str) -> str:
    """A path for pytest, which knows no bundled names."""
    reference, separator, case = argument.partition("::")
    path = reference if os.path.exists(reference) else find_spec(reference)
    return f"{path}{separator}{case}"
