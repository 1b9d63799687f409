"""The calibrations that come with qiskit-ibm-runtime as its fake backends.

They are read from its data files, because importing the client takes longer than a whole run.
"""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def fake_names() -> list[str]:
    return sorted({f"fake_{path.parent.name}" for path in _folder().glob("*/props_*.json")})


def read_snapshot(fake: str, part: str) -> Any:
    """A fake's `conf` or `props`, as IBM's service once gave them."""
    device = fake.removeprefix("fake_")
    return json.loads((_folder() / device / f"{part}_{device}.json").read_bytes())


def _folder() -> Path:
    client = find_spec("qiskit_ibm_runtime")
    assert client is not None
    return Path(str(client.origin)).parent / "fake_provider" / "backends"
