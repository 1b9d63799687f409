"""The calibrations that come with qiskit-ibm-runtime as its fake backends.

Importing the client takes longer than a whole run, so they are read from its data files. If those
are not where they used to be, the client's public fakes serve instead.
"""

import json
import warnings
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def fake_names() -> list[str]:
    on_disk = {f"fake_{path.parent.name}" for path in _folder().glob("*/props_*.json")}
    return sorted(on_disk or _public_fakes())


def read_snapshot(fake: str, part: str) -> Any:
    """A fake's `conf` or `props`, as IBM's service once gave them."""
    device = fake.removeprefix("fake_")
    try:
        return json.loads((_folder() / device / f"{part}_{device}.json").read_bytes())
    except OSError:
        public = _public_fakes()[fake]
        return (public.configuration() if part == "conf" else public.properties()).to_dict()


def _folder() -> Path:
    client = find_spec("qiskit_ibm_runtime")
    assert client is not None
    return Path(str(client.origin)).parent / "fake_provider" / "backends"


@cache
def _public_fakes() -> dict[str, Any]:
    from qiskit_ibm_runtime.fake_provider import FakeProviderForBackendV2

    with warnings.catch_warnings(action="ignore"):  # of fakes that nobody asked for
        return {fake.name: fake for fake in FakeProviderForBackendV2().backends()}
