"""A commented spec of each kind, to start from."""

from importlib.resources import files


def starters() -> dict[str, str]:
    """Each starter's text, by its kind."""
    found = (file for file in files(__name__).iterdir() if file.name.endswith(".yaml"))
    return dict(sorted((f.name.removesuffix(".yaml"), f.read_text("utf-8")) for f in found))
