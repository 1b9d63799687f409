from dataclasses import replace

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
    case: options.CaseName = None,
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
    params, loaded = options.parse_settings(settings), api.load(spec)
    guard_outputs(save, html, inputs=loaded.sources)
    run = api.prepare_run(loaded, params, case, run_options)
    run = replace(run, warnings=run.warnings + unwritten(dry_run, save, html))
    report = carry_out(run, dry_run=dry_run, wait=wait, as_json=as_json)
    conclude(report, as_json=as_json, save=save, html=html)
