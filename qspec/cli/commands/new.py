from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qspec.diagnostics import SpecError, suggest
from qspec.files import write_file
from qspec.spec.starters import starters


def command(
    kind: Annotated[str, Argument(metavar="KIND", help="puzzle, game, validator or minesweeper.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write it to a new file.")
    ] = None,
) -> None:
    """Print a commented spec to start from."""
    texts = starters()
    if kind not in texts:
        raise SpecError(f"unknown kind `{kind}`", help=suggest(kind, texts))
    if output is None:
        print(texts[kind], end="")
    elif output.exists():
        raise SpecError(f"`{output}` already exists", help="choose another name")
    else:
        print(write_file(output, texts[kind].encode()))
