import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Argument, Exit, Option

from qspec import api
from qspec.backends.base import DeviceOptions, Execution
from qspec.cli import options, terminal
from qspec.diagnostics import SpecError
from qspec.runner import DEFAULT_ALPHA

if TYPE_CHECKING:
    from qspec.validation.entries import Entry
    from qspec.validation.report import Validation

_STANDARD_INPUT = Path("-")


def command(
    spec: options.SpecName,
    codes: Annotated[
        list[str] | None, Argument(metavar="[CODE]...", help="The inputs to judge.")
    ] = None,
    *,
    file: Annotated[
        Path | None,
        Option("--file", metavar="FILE", help="One code a line, or a CSV file. - is stdin."),
    ] = None,
    column: Annotated[
        str | None,
        Option("--column", metavar="NAME", help="The CSV column, by header or number from 1."),
    ] = None,
    backend: options.BackendName = "auto",
    shots: Annotated[
        int | None,
        Option("--shots", metavar="N", help="Shots for each circuit. By default, planned."),
    ] = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    noise: options.NoiseText = None,
    alpha: options.Alpha = DEFAULT_ALPHA,
    optimize: options.Optimize = True,
    as_json: options.AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV instead.")] = False,
    instance: options.Instance = None,
    decoupling: options.Decoupling = False,
    twirling: options.Twirling = False,
    dry_run: options.DryRun = False,
    wait: options.Wait = True,
) -> None:
    """Judge codes with a validator, from measured shots."""
    from qspec.validation.validator import ValidationRun

    if as_json and as_csv:
        raise SpecError("`--json` and `--csv` cannot both be printed", help="choose one")
    loaded, entries = api.load(spec), _entries(codes or [], file, column)
    with terminal.progress_bar("Validating") as progress:
        run = ValidationRun.prepare(
            loaded,
            entries,
            backend=backend,
            shots=shots,
            seed=seed,
            alpha=alpha,
            params=options.parse_settings(settings),
            noise=noise,
            progress=progress,
            device=DeviceOptions(decoupling, twirling, instance),
            optimize=optimize,
        )
        validation = run.execute() if (wait and not dry_run) or not run.circuits else None
    if validation:
        _conclude(validation, as_json=as_json, as_csv=as_csv)
    from qspec.cli.devices import stop_short

    stop_short(
        run.backend,
        run.request(),
        run.circuits,
        run.labels(),
        shots=run.shots or 0,
        dry_run=dry_run,
        as_json=as_json,
    )


def resume(
    details: Mapping[str, Any], executions: Sequence[Execution], *, backend: str, as_json: bool
) -> None:
    """Finish, for `qspec resume`, a validation whose shots have come back."""
    from qspec.validation.records import judge_stored

    _conclude(judge_stored(details, executions, backend=backend), as_json=as_json)


def _conclude(validation: "Validation", *, as_json: bool, as_csv: bool = False) -> NoReturn:
    from qspec.cli.validation import print_csv, print_json, print_table

    (print_json if as_json else print_csv if as_csv else print_table)(validation)
    terminal.print_diagnostics(validation.warnings, "warning")
    raise Exit(terminal.Exit.of(validation.verdict))


def _entries(codes: list[str], file: Path | None, column: str | None) -> "list[Entry]":
    from qspec.validation.entries import Entry
    from qspec.validation.tables import read_entries, read_text

    if codes == ["-"] and not file:
        codes, file = [], _STANDARD_INPUT
    if codes and (file or column):
        option = "--file" if file else "--column"
        raise SpecError(f"`{option}` cannot go with codes as arguments", help="give one of the two")
    if codes:
        return [Entry(code, None, _is_a_file(code)) for code in codes]
    if not file and sys.stdin.isatty():
        raise SpecError("there is nothing to validate", help="give codes, or `--file FILE`")
    if not file or file == _STANDARD_INPUT:
        name, text = "stdin", read_text(sys.stdin.buffer, "stdin")
    else:
        try:
            with file.open("rb") as opened:
                name, text = str(file), read_text(opened, str(file))
        except OSError as error:
            raise SpecError(f"cannot read `{file}`: {error.strerror}") from None
    if entries := read_entries(text, name=name, column=column):
        return entries
    raise SpecError(f"there are no codes in `{name}`", help="give codes, or `--file FILE`")


def _is_a_file(code: str) -> str | None:
    if code.lower().endswith((".txt", ".csv", ".tsv")):
        return "this looks like a file's name; read a file with `--file`"
    return None
