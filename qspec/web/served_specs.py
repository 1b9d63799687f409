"""The specs within the studio's reach: the bundled ones, and those under the served folder.

Every read of a spec passes through here. A spec's name is its path from the served folder, or
`bundled:` and its path among the bundled specs, so no other path of the machine is ever shown.
"""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from qspec.diagnostics import Source, SpecError, suggest
from qspec.loading import load_source
from qspec.spec import library
from qspec.spec.model import Spec
from qspec.spec.recognition import SUFFIXES, is_spec, is_spec_text
from qspec.web import limits

BUNDLED = "bundled:"


class ServedSpecs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def names(self) -> list[str]:
        """The served folder's specs, then the bundled ones."""
        own = islice(self._own_names(), limits.LISTED_SPECS)
        return [*own, *(f"{BUNDLED}{name}.yaml" for name in library.bundled_specs())]

    def read(self, name: str) -> Source:
        """The spec of that name. Other YAML in the folder, which may hold secrets, stays shut."""
        path = self._path(name)
        try:
            text = library.read_source(path).text if path else ""
        except SpecError as error:
            cause = error.diagnostics[0]
            raise SpecError(cause.message.replace(str(path), name), help=cause.help) from None
        if not is_spec_text(text):
            raise SpecError(
                f"`{name}` is not a spec in the served folder",
                help="the studio reads only bundled specs, and YAML files under that folder that "
                "have a `qspec:` key",
            )
        return Source(name, text)

    def load(self, name: str, text: str | None = None) -> Spec:
        """The spec of that name, or `text` as if it were saved in that place."""
        return load_source(self.read(name) if text is None else Source(name, text), self._parent)

    def _parent(self, reference: str, child: Source) -> Source:
        """As `library.find_spec` finds it, but without so much as a look at any other file."""
        prefix = BUNDLED * child.name.startswith(BUNDLED)
        folder = posixpath.dirname(child.name.removeprefix(prefix))
        beside = prefix + posixpath.normpath(posixpath.join(folder, reference))
        for name in (beside, f"{beside}.yaml"):
            if self._path(name) and (name == beside or name != child.name):
                return self.read(name)
        bundled = list(library.bundled_specs())
        by_stem = {posixpath.basename(name): name for name in reversed(bundled)}
        if found := reference if reference in bundled else by_stem.get(reference):
            return self.read(f"{BUNDLED}{found}.yaml")
        raise SpecError(
            f"there is no `{reference}` in the served folder or among the bundled specs",
            help=suggest(reference, bundled, "serve a folder that holds both files"),
        )

    def _path(self, name: str) -> Path | None:
        root = library.BUNDLED_SPECS if name.startswith(BUNDLED) else self.folder
        relative = Path(name.removeprefix(BUNDLED))
        if relative.anchor or ".." in relative.parts:
            return None
        with suppress(OSError, ValueError):  # such as a name that is too long, or holds a NUL
            path = Path(os.path.realpath(root / relative))
            if path.is_relative_to(root) and path.suffix.lower() in SUFFIXES and path.is_file():
                return path
        return None

    def _own_names(self) -> Iterator[str]:
        for parent, folders, files in islice(os.walk(self.folder), limits.SEARCHED_FOLDERS):
            folders[:] = sorted(name for name in folders if _is_searched(Path(parent, name)))
            for file in sorted(files):
                name = Path(parent, file).relative_to(self.folder).as_posix()
                path = self._path(name) if file.lower().endswith(SUFFIXES) else None
                if path and is_spec(path):
                    yield name


def _is_searched(folder: Path) -> bool:
    is_clutter = folder.name.startswith(".") or folder.name in ("node_modules", "site-packages")
    return not is_clutter and folder != library.BUNDLED_SPECS
