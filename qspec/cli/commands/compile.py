from pathlib import Path
from typing import Annotated

from typer import Option

from qspec import api
from qspec.cli import options


def command(
    spec: options.SpecName,
    *,
    to: Annotated[
        str, Option("--to", metavar="FORMAT", help="qiskit, stim, qasm3 or qpy.")
    ] = "qiskit",
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    settings: options.Settings = None,
    case: options.CaseName = None,
    optimize: options.Optimize = True,
) -> None:
    """Write programs that run without qspec, and a manifest of how to read them."""
    plan = api.compile(spec, params=options.parse_settings(settings), case=case, optimize=optimize)
    for path in api.export(plan, to=to, folder=output):
        print(path)
