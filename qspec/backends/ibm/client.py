"""IBM's client, made to give up on a stalled reply and to show the errors that it only logs."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from qiskit_ibm_runtime import QiskitRuntimeService

SECONDS_TO_CONNECT, SECONDS_OF_SILENCE = 5, 60


class Service(QiskitRuntimeService):  # type: ignore[misc]
    """The client has no setting for a timeout. It keeps a session for each instance, and makes one
    its active client before it uses it, so that is where a session gets the timeout."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "_active_api_client":
            _limit_waiting(value._session)
        super().__setattr__(name, value)


def _limit_waiting(session: Any) -> None:
    def send(request: Any, **options: Any) -> Any:
        options["timeout"] = SECONDS_TO_CONNECT, SECONDS_OF_SILENCE
        return type(session).send(session, request, **options)

    session.send = send
    for adapter in session.adapters.values():
        adapter.max_retries = adapter.max_retries.new(read=1)  # qspec itself asks again later


@contextmanager
def quiet(swallowed: list[BaseException]) -> Iterator[None]:
    """What the client warns of, such as a spent quota, qspec checks and words itself. Errors that
    the client logs and carries on from are added to `swallowed`."""

    def collect(_: logging.LogRecord) -> bool:
        if (error := sys.exception()) and error is not being_handled:
            swallowed.append(error)
        return False

    being_handled = sys.exception()
    package, service = map(
        logging.getLogger, ("qiskit_ibm_runtime", QiskitRuntimeService.__module__)
    )
    levels = {package: package.level, service: service.level}
    package.setLevel(logging.CRITICAL)
    service.setLevel(logging.WARNING)
    service.addFilter(collect)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        service.removeFilter(collect)
        for logger, level in levels.items():
            logger.setLevel(level)
