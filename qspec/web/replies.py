"""JSON for the page, errors included."""

from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter, ValidationError
from starlette.responses import Response

from qspec.diagnostics import Diagnostic, QspecError
from qspec.web.wording import for_the_page

Json = dict[str, Any]

_JSON = TypeAdapter(Json)  # writes a board four times as fast as `json` does


def reply(content: Json, status: int = 200) -> Response:
    return Response(_JSON.dump_json(content), status, media_type="application/json")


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
        for found in map(for_the_page, diagnostics)
    ]
