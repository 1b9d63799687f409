"""Gathers the commands, and turns errors into messages and exit codes."""

import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

import qspec
from qspec.cli import commands
from qspec.cli.options import with_run_options
from qspec.cli.streams import forgiving_streams
from qspec.cli.terminal import Exit
from qspec.diagnostics import BackendError, QspecError
from qspec.present.console import print_diagnostics


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with forgiving_streams():
            _application(arguments[0] if arguments else "")(arguments, prog_name="qspec")
    except QspecError as error:
        with forgiving_streams():
            print_diagnostics(error.diagnostics)
        sys.exit(Exit.BACKEND if isinstance(error, BackendError) else Exit.BAD_INPUT)


def _application(wanted: str) -> typer.Typer:
    """With a command's name, only that command is imported."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        module = import_module(f"{commands.__name__}.{name}")
        app.command(name, **getattr(module, "SETTINGS", {}))(with_run_options(module.command))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"qspec {qspec.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Compile quantum puzzles from YAML, run them, and judge their claims."""
