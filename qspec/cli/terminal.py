"""Results go to stdout; progress and errors go to stderr."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum

from rich.console import Console
from rich.table import Table
from rich.text import Text

from qspec.diagnostics import Diagnostic
from qspec.formatting import printable

_QUIET_SECONDS = 0.5
_WIDTH_IN_A_PIPE = 200


class Exit(IntEnum):
    PASS = 0
    FAIL = 1
    BAD_INPUT = 2
    INCONCLUSIVE = 3
    BACKEND = 4

    @classmethod
    def of(cls, verdict: str) -> "Exit":
        return {"fail": cls.FAIL, "inconclusive": cls.INCONCLUSIVE}.get(verdict, cls.PASS)


def console(*, stderr: bool = False) -> Console:
    """Authors' text is printed as it stands: never as markup or emoji."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = _WIDTH_IN_A_PIPE
    return made


def plain(text: str, style: str = "") -> Text:
    """Text from a file, without the control characters that could drive a terminal."""
    return Text(printable(text), style)


def table(*headers: str) -> Table:
    """A table with no lines. A header that starts with `>` is for a column of numbers."""
    made = Table(box=None, header_style="dim", pad_edge=False, show_header=any(headers))
    for header in headers:
        justify = "right" if header.startswith(">") else "left"
        made.add_column(header.removeprefix(">"), justify=justify, overflow="fold")  # type: ignore[arg-type]
    return made


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_diagnostics(diagnostics: Iterable[Diagnostic], severity: str = "error") -> None:
    errors = console(stderr=True)
    for place, diagnostic in enumerate(diagnostics):
        text = plain("\n" * bool(place) + diagnostic.format(severity))
        text.highlight_regex(
            rf"{severity}:|(?m:\^+$)", "bold red" if severity == "error" else "bold yellow"
        )
        text.highlight_regex(r"(?m:^  help:)", "bold cyan")
        errors.print(text, soft_wrap=True)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """A bar for the fraction done. It appears on a terminal, once the work proves long."""
    errors, started = console(stderr=True), time.monotonic()
    shown: list[Callable[[float], None]] = []
    with ExitStack() as stack:

        def update(done: float) -> None:
            if not shown and errors.is_terminal and time.monotonic() - started > _QUIET_SECONDS:
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=errors, transient=True))
                task = bar.add_task(description, total=1)
                shown.append(lambda fraction: bar.update(task, completed=fraction))
            for show in shown:
                show(done)

        yield update
