"""`POST /api/tasks/NAME`: lines of JSON with a worker's progress, and last its result.

The work lasts only as long as the connection, so the page stops a run by hanging up.
"""

import json

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from qspec.web.replies import Json
from qspec.web.workers import Workers

# Not `deal`: its result is a whole board, which is for the server's eyes only.
_OPEN_TASKS = (
    *("catalogue", "check", "quick-check", "complete", "explain", "copy"),
    *("draw", "trace", "solve", "grade", "run", "validate", "rules", "rounds"),
)


class TaskRoute:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if (task := request.path_params["name"]) not in _OPEN_TASKS:
            raise HTTPException(404)
        arguments = await request.body()

        async def send_line(message: Json) -> None:
            line = json.dumps(message).encode() + b"\n"
            is_last = "progress" not in message
            await send({"type": "http.response.body", "body": line, "more_body": not is_last})

        async def work() -> None:
            await send_line(await self._workers.perform(task, arguments, send_line))

        headers = [(b"content-type", b"application/x-ndjson")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        async with anyio.create_task_group() as group:
            group.start_soon(work)
            await receive()  # a disconnect, which also follows the last line
            group.cancel_scope.cancel()
