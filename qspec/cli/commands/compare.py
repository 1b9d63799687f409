from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from qspec.cli import options
from qspec.cli.report import STYLES
from qspec.cli.terminal import Exit, console, plain, print_json, table
from qspec.formatting import share, shares, shortened
from qspec.runner import DEFAULT_ALPHA
from qspec.suites.comparison import Comparison, compare
from qspec.suites.saved_runs import read_run


def command(
    before: Annotated[Path, typer.Argument(metavar="A.json", help="From `qspec run --save`.")],
    after: Annotated[Path, typer.Argument(metavar="B.json", help="Another run of that spec.")],
    *,
    alpha: options.Alpha = DEFAULT_ALPHA,
    as_json: options.AsJson = False,
) -> None:
    """Say whether two saved runs differ by more than chance. Exits 1 if they do."""
    comparison = compare(read_run(before), read_run(after), alpha=alpha)
    if as_json:
        print_json(comparison.to_json())
    else:
        _print(comparison)
    raise typer.Exit(Exit.FAIL if comparison.differs else Exit.PASS)


def _print(comparison: Comparison) -> None:
    out, alpha = console(), comparison.alpha
    for letter, run in (("A", comparison.before), ("B", comparison.after)):
        out.print(plain(f"{letter}  {run.name}: {run.title}, on {run.backend}"))
    for note in comparison.notes:
        out.print(plain(f"note: {note}", "yellow"))
    rows = table("circuit", "event", ">A", ">B", ">change", ">p", "")
    beyond_chance = [found for found in comparison.events if found.p_value <= alpha]
    for found in (*comparison.overall, *(beyond_chance or comparison.events[:1])):
        rows.add_row(
            plain(found.circuit or "all"),
            plain(shortened(found.event, 80)),
            *(
                shares(found.before, found.after)
                if found.p_value <= alpha
                else map(share, (found.before, found.after))
            ),
            f"{found.after - found.before:+.4f}",
            f"{found.p_value:.2g}",
            Text("beyond chance", STYLES["fail"]) if found.p_value <= alpha else "",
        )
    verdict, meaning = (
        (("DIFFERENT", STYLES["fail"]), "the runs differ by more than chance")
        if comparison.differs
        else (("CONSISTENT", STYLES["pass"]), "chance explains what differs")
    )
    out.print("", rows, "", sep="\n")
    out.print(Text.assemble(verdict, f"  {meaning}, at an error budget of {alpha:g}"))
