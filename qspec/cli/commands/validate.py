import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from qspec import api
from qspec.cli import options
from qspec.cli.endings import carry_out, conclude_validation
from qspec.cli.terminal import progress_bar
from qspec.diagnostics import SpecError
from qspec.options import RunOptions

if TYPE_CHECKING:
    from qspec.validation.entries import Entry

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
    settings: options.Settings = None,
    as_json: options.AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV instead.")] = False,
    dry_run: options.IsDry = False,
    wait: options.Wait = True,
    run_options: RunOptions,
) -> None:
    """Judge codes with a validator, from measured shots."""
    from qspec.validation.job import ValidationJob

    if as_json and as_csv:
        raise SpecError("`--json` and `--csv` cannot both be printed", help="choose one")
    loaded, entries = api.load(spec), _entries(codes or [], file, column)
    params = options.parse_settings(settings)
    with progress_bar("Compiling") as progress:
        job = ValidationJob.prepare(loaded, entries, params, run_options, progress)
    validation = carry_out(job, dry_run=dry_run, wait=wait, as_json=as_json)
    conclude_validation(validation, as_json=as_json, as_csv=as_csv)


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
