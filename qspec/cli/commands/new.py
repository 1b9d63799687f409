from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qspec.diagnostics import SpecError, suggest
from qspec.files import write_file


def command(
    kind: Annotated[str, Argument(metavar="KIND", help="puzzle, game, validator or minesweeper.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write it to a new file.")
    ] = None,
) -> None:
    """Print a commented spec to start from."""
    folder = files("qspec.cli").joinpath("starters")
    starters = {starter.name.removesuffix(".yaml"): starter for starter in folder.iterdir()}
    if kind not in starters:
        raise SpecError(f"unknown kind `{kind}`", help=suggest(kind, sorted(starters)))
    if output is None:
        print(starters[kind].read_text(encoding="utf-8"), end="")
    elif output.exists():
        raise SpecError(f"`{output}` already exists", help="choose another name")
    else:
        print(write_file(output, starters[kind].read_bytes()))
