"""Runs what is left of a sweep."""

from contextlib import closing
from pathlib import Path

from qspec.backends.registry import capabilities_of
from qspec.diagnostics import Problems, SpecError, plural
from qspec.options import RunOptions
from qspec.progress import Progress, announce
from qspec.sweeps import workers
from qspec.sweeps.definition import SweepDefinition, measure
from qspec.sweeps.result import Sweep
from qspec.sweeps.store import open_store

MOST_JOBS = 256


def run_sweep(
    sweep: SweepDefinition, save: Path | None, jobs: int, scheduler: str | None, progress: Progress
) -> Sweep:
    _check_workers(sweep.options, jobs, scheduler)
    warnings, total = Problems(sweep.spec.warnings), len(sweep.axis.values)
    with open_store(sweep, save) as store:
        if done := len(store.points):
            announce(f"resuming: {done:,} of {plural(total, 'point')} are in {store.path}")
        sweep, missing = store.sweep, store.missing
        if scheduler and missing:
            finished = workers.on_cluster(sweep, missing, scheduler)
        elif jobs > 1:
            finished = workers.on_processes(sweep, missing, jobs)
        else:
            finished = (measure(sweep, index) for index in missing)
        with closing(finished):
            for point, own_warnings in finished:
                store.add(point)
                warnings.extend(own_warnings)
                progress(len(store.points) / total)
    return Sweep(sweep, tuple(store.points[index] for index in range(total)), tuple(warnings))


def _check_workers(options: RunOptions, jobs: int, scheduler: str | None) -> None:
    if not 1 <= jobs <= MOST_JOBS:
        raise SpecError(f"cannot run {jobs:,} jobs", help=f"ask for 1 to {MOST_JOBS}")
    if scheduler and jobs > 1:
        raise SpecError("`--jobs` and `--scheduler` exclude each other", help="keep one")
    if capabilities_of(options).is_paid and (scheduler or jobs > 1):
        raise SpecError(
            "a sweep on hardware runs in one process",
            help="drop `--jobs` and `--scheduler`: a lost worker's job would be paid for twice",
        )
