"""A command's exit codes and its progress bar."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum

from qspec.present.console import console

_QUIET_SECONDS = 0.5


class Exit(IntEnum):
    PASS = 0
    FAIL = 1
    BAD_INPUT = 2
    INCONCLUSIVE = 3
    BACKEND = 4

    @classmethod
    def of(cls, verdict: str) -> "Exit":
        return {"fail": cls.FAIL, "inconclusive": cls.INCONCLUSIVE}.get(verdict, cls.PASS)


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
