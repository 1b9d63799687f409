"""The one guard on the files that a command writes. It is called before any work is done."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from qspec.diagnostics import Source, SpecError
from qspec.files import require_writable
from qspec.spec.recognition import is_spec


def guard_outputs(
    *outputs: Path | None,
    inputs: Iterable[Path | Source] = (),
    may_replace: Callable[[Path], bool] | None = None,
    force: bool = False,
) -> None:
    """Refuse outputs that cannot be written, or that would replace one another, an input or a spec.

    With `may_replace`, only the files that it accepts are replaced, or with `force` any but inputs.
    """
    read = {_identity(Path(one.name) if isinstance(one, Source) else one) for one in inputs}
    written = set()
    for path in filter(None, outputs):
        require_writable(path)
        if os.path.exists(path) and not os.path.isfile(path):
            continue  # a device or a pipe, which holds nothing to lose
        if _identity(path) in written:
            raise SpecError(f"two outputs name the same file, `{path}`", help="name two files")
        written.add(_identity(path))
        if not os.path.exists(path):
            continue
        if _identity(path) in read:
            raise SpecError(
                f"`{path}` is an input of this command, so it is left as it is",
                help="name another file",
            )
        if may_replace is None and is_spec(path):
            raise SpecError(f"`{path}` is a spec, so it is left as it is", help="name another file")
        if may_replace and not (force or not os.path.getsize(path) or may_replace(path)):
            raise SpecError(
                f"`{path}` is not as qspec wrote it, so it is left as it is",
                help="name another, or add `--force` to replace it",
            )


def _identity(path: Path) -> object:
    """Equal for all names of one file, whether it exists yet or not."""
    if os.path.exists(path):
        found = path.stat()
        return found.st_dev, found.st_ino
    return os.path.normcase(os.path.realpath(path))
