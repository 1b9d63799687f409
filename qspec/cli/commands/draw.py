from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from qspec import api
from qspec.cli import options
from qspec.cli.terminal import console, plain
from qspec.compiler.plan import Plan, Trial
from qspec.diagnostics import SpecError, suggest
from qspec.files import write_file
from qspec.outputs import guard_outputs

_ASCII_LINES = str.maketrans(
    dict.fromkeys(map(chr, range(0x2500, 0x2580)), "+")  # the box-drawing block
    | {"─": "-", "═": "=", "│": "|", "║": "|"}
    | {"■": "*", "░": ":", "»": ">", "«": "<", "π": "p", "√": "S"}
)


def command(
    spec: options.SpecName,
    *,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write .svg, .png or .txt.")
    ] = None,
    circuits: Annotated[
        list[str] | None,
        Option(
            "--circuit", metavar="LABEL", help="Only this circuit, such as a=1,b=2. Repeatable."
        ),
    ] = None,
    settings: options.Settings = None,
    case: options.CaseName = None,
    optimize: options.Optimize = False,
) -> None:
    """Draw a spec's circuits as they are written, or with --optimize as they run."""
    from qspec.exporting import drawing

    plan = api.compile(spec, params=options.parse_settings(settings), case=case, optimize=optimize)
    guard_outputs(output, inputs=plan.spec.sources)
    trials, out = _chosen(plan, circuits or []), console()
    suffix = output.suffix.lower().lstrip(".") if output else "txt"
    if output and suffix in drawing.PICTURE_FORMATS:
        print(write_file(output, drawing.as_picture(trials, suffix)))
        return
    if suffix != "txt":
        raise SpecError(f"cannot draw into `{output}`", help="end its name with .svg, .png or .txt")
    text = "\n\n".join(
        f"{trial.label}\n{drawing.as_text(trial, width=out.width)}" for trial in trials
    )
    if output:
        print(write_file(output, f"{text}\n".encode()))
    else:
        out.print(
            plain(text.translate(_ASCII_LINES) if out.options.ascii_only else text), soft_wrap=True
        )


def _chosen(plan: Plan, labels: list[str]) -> list[Trial]:
    if not plan.trials:
        raise SpecError("this game has no strategy to draw", plan.spec.kind.span, "add `strategy`")
    trials = [replace(t, circuit=c) for t, c in zip(plan.trials, plan.circuits(), strict=True)]
    by_label = {trial.label.replace(" ", ""): trial for trial in trials}
    for label in labels:
        if label.replace(" ", "") not in by_label:
            raise SpecError(f"there is no circuit `{label}`", help=suggest(label, by_label))
    return [by_label[label.replace(" ", "")] for label in labels] or trials
