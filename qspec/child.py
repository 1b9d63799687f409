"""What a worker process does before it takes work."""

import os
import threading
import time
from contextlib import suppress
from typing import TextIO

import psutil


def private_output() -> TextIO:
    """The standard output, for replies alone. What libraries print then goes to stderr."""
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    return replies


def end_with(parent: int) -> None:
    """A parent that was killed can no longer hold its worker to its limits."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
