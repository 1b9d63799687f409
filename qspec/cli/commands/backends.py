from qspec.backends.registry import DESCRIPTIONS
from qspec.cli.terminal import console, table


def command() -> None:
    """List the backends that can be used here."""
    listed = table("backend", "what it does")
    for name, description in DESCRIPTIONS.items():
        listed.add_row(name, description)
    console().print(listed)
