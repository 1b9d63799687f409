from qspec import api
from qspec.backends.base import DeviceOptions
from qspec.cli import options
from qspec.cli.report import conclude
from qspec.cli.terminal import print_diagnostics, progress_bar
from qspec.diagnostics import Diagnostic, SpecError
from qspec.outputs import guard_outputs
from qspec.runner import DEFAULT_ALPHA, Run


def command(
    spec: options.SpecName,
    *,
    backend: options.BackendName = "auto",
    shots: options.Shots = None,
    seed: options.Seed = None,
    draws: options.Draws = None,
    settings: options.Settings = None,
    case: options.CaseName = None,
    noise: options.NoiseText = None,
    alpha: options.Alpha = DEFAULT_ALPHA,
    optimize: options.Optimize = True,
    as_json: options.AsJson = False,
    save: options.SaveTo = None,
    html: options.HtmlTo = None,
    instance: options.Instance = None,
    decoupling: options.Decoupling = False,
    twirling: options.Twirling = False,
    dry_run: options.DryRun = False,
    wait: options.Wait = True,
) -> None:
    """Compile a spec, run it, and judge its claims."""
    if (save or html) and not wait:
        raise SpecError("`--no-wait` leaves no shots to keep yet", help="save with `qspec resume`")
    params = options.parse_settings(settings)
    loaded = api.load(spec)
    guard_outputs(save, html, inputs=loaded.sources)
    if dry_run and (save or html):
        unwritten = Diagnostic(f"a dry run takes no shots, so `{save or html}` is not written")
        print_diagnostics([unwritten], "warning")
    run = Run.prepare(
        api.plans_for(loaded, params=params, case=case, optimize=optimize),
        backend=backend,
        shots=shots,
        seed=seed,
        alpha=alpha,
        noise=noise,
        draws=draws,
        device=DeviceOptions(decoupling, twirling, instance),
    )
    if dry_run or not wait:
        from qspec.cli.devices import stop_short

        stop_short(
            run.backend,
            run.request,
            run.circuits,
            run.labels,
            shots=run.shots or 0,
            dry_run=dry_run,
            as_json=as_json,
        )
    with progress_bar("Running") as progress:
        report = run.execute(progress)
    conclude(report, as_json=as_json, save=save, html=html)
