from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qspec.diagnostics import SpecError, suggest
from qspec.files import write_file
from qspec.spec.starters import starters


def command(
    kind: Annotated[
        str | None, Argument(metavar="[KIND]", help="puzzle, game, validator or minesweeper.")
    ] = None,
    *,
    solve: Annotated[
        str | None, Option(metavar="RULES", help="Start a solution to this challenge instead.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write it to a new file.")
    ] = None,
) -> None:
    """Print a commented spec to start from."""
    if bool(kind) == bool(solve):
        raise SpecError("name a kind, or with `--solve` a challenge", help=suggest("", starters()))
    text = _solution(solve, output) if solve else starters().get(str(kind))
    if text is None:
        raise SpecError(f"unknown kind `{kind}`", help=suggest(str(kind), starters()))
    if output is None:
        print(text, end="")
    elif output.exists():
        raise SpecError(f"`{output}` already exists", help="choose another name")
    else:
        print(write_file(output, text.encode()))


def _solution(challenge: str, output: Path | None) -> str:
    from qspec.analysis.result import parent_of
    from qspec.grading.starter import solution_starter
    from qspec.loading import load_sound

    rules = load_sound(challenge)
    return solution_starter(rules, parent_of(rules, output or "-"))
