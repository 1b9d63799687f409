"""Errors as the page gets them."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from qspec.diagnostics import Diagnostic, QspecError

Json = dict[str, Any]


def failure(error: QspecError | ValidationError) -> Json:
    if isinstance(error, QspecError):
        return {"errors": problems(error.diagnostics)}
    faults = (
        f"`{'.'.join(map(str, fault['loc'])) or 'request'}`: {fault['msg'].lower()}"
        for fault in error.errors()
    )
    return {"errors": problems(map(Diagnostic, faults))}


def problems(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    """`start` and `end` count code points from the start of the spec called `source`."""
    return [
        {
            "message": found.message,
            "help": found.help,
            "place": found.span
            and {
                "source": found.span.source.name,
                "line": found.span.line,
                "column": found.span.column,
                "start": found.span.start,
                "end": found.span.end,
            },
        }
        for found in diagnostics
    ]
