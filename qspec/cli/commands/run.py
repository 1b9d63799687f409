from dataclasses import replace
from typing import Annotated

from typer import Option

from qspec import api
from qspec.cli import options
from qspec.cli.endings import carry_out, conclude, unwritten
from qspec.diagnostics import SpecError
from qspec.options import RunOptions
from qspec.outputs import guard_outputs


def command(
    spec: options.SpecName,
    *,
    settings: options.Settings = None,
    fills: options.Fills = None,
    case: options.CaseName = None,
    transcript: Annotated[int, Option(metavar="N", help="List this many single shots.")] = 0,
    as_json: options.AsJson = False,
    save: options.SaveTo = None,
    html: options.HtmlTo = None,
    dry_run: options.IsDry = False,
    wait: options.Wait = True,
    run_options: RunOptions,
) -> None:
    """Compile a spec, run it, and judge its claims."""
    if (save or html) and not wait:
        raise SpecError("`--no-wait` leaves no shots to keep yet", help="save with `qspec resume`")
    params, loaded = options.parse_settings(settings), options.load(spec, fills)
    guard_outputs(save, html, inputs=loaded.sources)
    run = api.prepare_run(loaded, params, case, run_options, transcript)
    run = replace(run, warnings=run.warnings + unwritten(dry_run, save, html))
    report = carry_out(run, dry_run=dry_run, wait=wait, as_json=as_json)
    conclude(report, as_json=as_json, save=save, html=html)
