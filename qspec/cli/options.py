"""The arguments and options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qspec.diagnostics import Source, SpecError
from qspec.spec.nodes import Text

SpecName = Annotated[
    str, Argument(metavar="SPEC", help="A path, or a bundled name such as magic_square.")
]
BackendName = Annotated[
    str, Option("--backend", metavar="NAME", help="Where to run. `qspec backends` lists them.")
]
Shots = Annotated[int | None, Option("--shots", metavar="N", help="Shots for each circuit.")]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Repeat an earlier run.")]
Alpha = Annotated[
    float, Option("--alpha", metavar="P", help="The accepted chance of any wrong verdict.")
]
NoiseText = Annotated[
    str | None,
    Option("--noise", metavar="RATES", help="On stim and aer: depolarizing=0.01,readout=0.02."),
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Override a param. Repeatable.")
]
CaseName = Annotated[
    str | None, Option("--case", metavar="NAME", help="A case of the spec, by name or number.")
]
Optimize = Annotated[bool, Option("--optimize/--no-optimize", help="Merge what may be merged.")]
Force = Annotated[bool, Option("--force", help="Replace files that qspec did not write, too.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object instead.")]
Draws = Annotated[
    int | None,
    Option("--draws", metavar="N", help="Questions to draw, where a game has too many to list."),
]
SaveTo = Annotated[
    Path | None,
    Option("--save", metavar="FILE", help="Keep the shots, job ids, versions and spec as JSON."),
]
HtmlTo = Annotated[
    Path | None, Option("--html", metavar="FILE", help="Also write the report as one web page.")
]

_DEVICES = "On devices"
Instance = Annotated[
    str | None,
    Option(
        "--instance", metavar="NAME", help="The IBM instance to charge.", rich_help_panel=_DEVICES
    ),
]
Decoupling = Annotated[
    bool, Option("--decoupling", help="Add dynamical decoupling.", rich_help_panel=_DEVICES)
]
Twirling = Annotated[
    bool, Option("--twirling", help="Twirl gates and measurements.", rich_help_panel=_DEVICES)
]
DryRun = Annotated[
    bool, Option("--dry-run", help="Show layout and cost; send no job.", rich_help_panel=_DEVICES)
]
Wait = Annotated[
    bool,
    Option(
        "--wait/--no-wait",
        help="Wait for the shots, or leave them to `qspec resume`.",
        rich_help_panel=_DEVICES,
    ),
]


def parse_settings(settings: Sequence[str] | None) -> dict[str, Text]:
    parsed = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise SpecError(f"`--set {setting}` gives no value", help=f"write `--set {name}=VALUE`")
        parsed[name.strip()] = Text.at(value, Source(f"--set {name.strip()}", value).span)
    return parsed
