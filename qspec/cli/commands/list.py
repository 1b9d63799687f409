from qspec.loading import load_file
from qspec.present.console import console, table
from qspec.spec.library import bundled_specs


def command() -> None:
    """List the bundled specs."""
    listed = table("name", "kind", "title")
    for name, path in bundled_specs().items():
        spec = load_file(path)
        listed.add_row(name, str(spec.kind), spec.title)
    console().print(listed)
