"""The `%%qspec` cell of a notebook: `qspec run`, with the cell as the spec."""

import inspect
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer

from qspec import api
from qspec.cli import options
from qspec.cli.commands import run
from qspec.cli.endings import carry_out, unwritten
from qspec.diagnostics import QspecError, Source, SpecError
from qspec.files import write_file
from qspec.formatting import printable
from qspec.loading import ON_DISK, as_fills, load_sound, load_source, parse_fills
from qspec.options import RunOptions
from qspec.outputs import guard_outputs
from qspec.present.console import print_json
from qspec.present.pages import report_page
from qspec.runs.saved_runs import save_run
from qspec.verdicts.report import Report


class CellError(Exception):
    """Stops a notebook as any error does, but IPython shows it without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return printable(str(self)).splitlines()


def run_cell(line: str, cell: str) -> Report | None:
    """Run the spec in this cell, and show its report. `%%qspec --help` lists the options."""
    # The blank line stands for the `%%qspec` line, so that errors count lines as the cell does.
    source = Source("<cell>", f"\n{cell}")
    try:
        given = _parsed(line)
        return None if given is None else _run(source, **given)
    except QspecError as error:
        raise CellError(str(error)) from None
    except typer.Exit:  # a dry run, or a job that is left to wait, has printed all there is
        return None


def _parsed(line: str) -> dict[str, Any] | None:
    """The arguments that `qspec run` would get, but for its spec. `None` after `--help`."""
    given: dict[str, Any] = {}

    def note(**arguments: Any) -> None:
        """Run the spec in this cell, and show its report."""
        given.update(arguments)

    _, *flags = inspect.signature(run.command).parameters.values()
    vars(note)["__signature__"] = inspect.Signature(flags)
    app = typer.Typer(add_completion=False)
    app.command()(options.with_run_options(note))
    try:
        words = shlex.split(line, comments=True)
    except ValueError:
        raise SpecError("a quote in the options is not closed", help="close it") from None
    try:
        typer.main.get_command(app).main(words, "%%qspec", standalone_mode=False)
    except typer.TyperException as error:
        raise SpecError(error.format_message(), help="`%%qspec --help` lists the options") from None
    return given or None


def _run(
    source: Source,
    *,
    settings: list[str] | None,
    fills: list[str] | None,
    case: str | None,
    transcript: int,
    as_json: bool,
    save: Path | None,
    html: Path | None,
    dry_run: bool,
    wait: bool,
    run_options: RunOptions,
) -> Report | None:
    if (save or html) and not wait:
        raise SpecError("`--no-wait` leaves no shots to keep yet", help="save with `qspec resume`")
    spec = load_sound(load_source(source, ON_DISK._replace(fills=as_fills(parse_fills(fills)))))
    guard_outputs(save, html, inputs=spec.sources)
    job = api.prepare_run(spec, options.parse_settings(settings), case, run_options, transcript)
    job = replace(job, warnings=job.warnings + unwritten(dry_run, save, html))
    report = carry_out(job, dry_run=dry_run, wait=wait, as_json=as_json)
    if save:
        save_run(report, save)
    if html:
        write_file(html, report_page(report).encode())
    if as_json:
        print_json(report.to_json())
    return None if as_json else report
