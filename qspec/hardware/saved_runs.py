"""A saved run: a report, with what is needed to trace it to its spec, libraries and jobs."""

import base64
import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import qspec
from qspec.files import write_file
from qspec.judge.report import Report

_LIBRARIES = ("numpy", "qiskit", "qiskit-aer", "qiskit-ibm-runtime", "stim")


def save_run(report: Report, path: str | Path) -> Path:
    """Write `Report.to_json()`, with the versions in use and the text of the spec."""
    document: dict[str, Any] = report.to_json() | {
        "versions": {
            "qspec": qspec.__version__,
            "python": platform.python_version(),
            **{library: version(library) for library in _LIBRARIES},
        },
        "sources": [{"name": source.name, "text": source.text} for source in report.sources],
    }
    for entry, circuit in zip(document["circuits"], report.circuits, strict=True):
        if circuit.provenance:  # only on hardware can the order of shots tell anything
            entry["sequence"] = base64.b64encode(circuit.provenance.sequence.tobytes()).decode()
    return write_file(Path(path), json.dumps(document, indent=2, allow_nan=False).encode() + b"\n")
