from pkgutil import resolve_name
from typing import Annotated

from typer import Argument, Option

from qspec.cli import options
from qspec.cli.devices import print_counts, print_pending
from qspec.cli.report import conclude
from qspec.diagnostics import SpecError
from qspec.outputs import guard_outputs

# Commands that judge their own records. Each takes the record's details and its shots.
_JUDGES = {"validate": "qspec.cli.commands.validate:resume"}


def command(
    run: Annotated[
        str | None,
        Argument(metavar="[ID]", help="A run or job. By default, the latest that is under way."),
    ] = None,
    *,
    wait: Annotated[
        bool, Option("--wait/--no-wait", help="Wait for the shots, or only look once.")
    ] = True,
    retry: Annotated[
        bool, Option("--retry", help="Send again the jobs that failed. This costs time.")
    ] = False,
    counts: Annotated[bool, Option("--counts", help="Show the counts, unjudged.")] = False,
    as_json: options.AsJson = False,
    save: options.SaveTo = None,
    html: options.HtmlTo = None,
) -> None:
    """Fetch a hardware run, and judge it by the spec as it was."""
    from qspec.backends.ibm import records
    from qspec.hardware import resuming

    record = records.find(run)
    request = None if counts else record.request
    if (save or html) and not (request and request.kind == "run"):
        raise SpecError(
            "`--save` and `--html` are for the report of a `qspec run`", help="use `--json`"
        )
    guard_outputs(save, html, inputs=records.folder().glob("*.json"))
    record = resuming.fetch(record, wait=wait, retry=retry)
    if record.state != "done":
        print_pending(record, as_json=as_json)
    elif request and request.kind == "run":
        conclude(resuming.judge(record), as_json=as_json, save=save, html=html)
    elif request and request.kind in _JUDGES:
        judge = resolve_name(_JUDGES[request.kind])
        with resuming.reading(record):
            judge(request.details, record.executions(), backend=record.device, as_json=as_json)
    else:
        print_counts(record, as_json=as_json)
