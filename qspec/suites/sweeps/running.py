"""Plans a sweep from what the user asked for, and runs what is left of it."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from qspec import api
from qspec.backends.noise import Noise
from qspec.backends.registry import is_hardware
from qspec.diagnostics import SpecError
from qspec.runner import DEFAULT_ALPHA, check_sampling
from qspec.spec.model import Spec
from qspec.suites.sweeps import workers
from qspec.suites.sweeps.axis import Axis
from qspec.suites.sweeps.definition import Sweep, default_figures
from qspec.suites.sweeps.result import SweepResult
from qspec.suites.sweeps.store import Store, open_store

MOST_JOBS = 256


def run_sweep(
    spec: Spec | str | Path,
    vary: str,
    *,
    points: int | None = None,
    figures: Sequence[str] = (),
    params: Mapping[str, str] | None = None,
    case: str | None = None,
    backend: str = "auto",
    noise: str | None = None,
    shots: int | None = None,
    seed: int | None = None,
    alpha: float = DEFAULT_ALPHA,
    save: Path | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[Store], None] = lambda _: None,
) -> SweepResult:
    """`progress` hears of the store once it is open, and again after each point."""
    check_sampling(shots, alpha)
    _check_workers(backend, jobs, scheduler)
    spec = spec if isinstance(spec, Spec) else api.load(spec)
    axis = Axis.parse(vary, spec, points)
    settings = {name: str(value) for name, value in (params or {}).items()}
    if not axis.is_noise and axis.name in settings:
        raise SpecError(f"`{axis.name}` is both set and varied", help="drop its `--set`")
    first = settings if axis.is_noise else settings | {axis.name: axis.values[0]}
    sweep = Sweep(
        sources=spec.sources,
        axis=axis,
        figures=tuple(dict.fromkeys(map(str.strip, figures))) or default_figures(spec, case, first),
        case=case,
        settings=settings,
        backend=backend,
        noise=None if noise is None else Noise.parse(noise),
        shots=shots,
        alpha=alpha,
        seed=secrets.randbits(32) if seed is None else seed,
    )
    with open_store(sweep, save, adopt_seed=seed is None) as store:
        progress(store)
        sweep, missing = store.sweep, store.missing
        if scheduler and missing:
            finished = workers.on_cluster(sweep, missing, scheduler)
        elif jobs > 1:
            finished = workers.on_processes(sweep, missing, jobs)
        else:
            finished = workers.in_this_process(sweep, missing)
        with closing(finished):
            for point in finished:
                store.add(point)
                progress(store)
    return SweepResult(
        sweep, tuple(store.points[index] for index in sorted(store.points)), spec.warnings
    )


def _check_workers(backend: str, jobs: int, scheduler: str | None) -> None:
    if not 1 <= jobs <= MOST_JOBS:
        raise SpecError(f"cannot run {jobs:,} jobs", help=f"ask for 1 to {MOST_JOBS}")
    if scheduler and jobs > 1:
        raise SpecError("`--jobs` and `--scheduler` exclude each other", help="keep one")
    if is_hardware(backend) and (scheduler or jobs > 1):
        raise SpecError(
            "a sweep on hardware runs in one process",
            help="drop `--jobs` and `--scheduler`: a lost worker's job would be paid for twice",
        )
