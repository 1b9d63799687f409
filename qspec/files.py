"""Writes files so that a crash leaves either the old content or the new."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from qspec.diagnostics import SpecError


def write_file(path: Path, content: bytes) -> Path:
    draft = path.parent / f".qspec-{secrets.token_hex(8)}"
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(content)
            return path
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise SpecError(f"cannot write `{path}`: {error.strerror}") from None
    return path
