"""The Python API. Each command is a thin call into it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from qspec.backends.base import DeviceOptions
from qspec.backends.noise import Noise
from qspec.compiler import variants
from qspec.compiler.kinds import compile_variant, require_modest_total
from qspec.compiler.plan import Plan
from qspec.diagnostics import Diagnostic, LimitError, Problems, Source, SpecError, listing
from qspec.judge.case import bind_claims
from qspec.judge.report import Report
from qspec.runner import DEFAULT_ALPHA, Run, warnings_of
from qspec.spec.loader import load_file, load_source
from qspec.spec.model import Spec

Params = Mapping[str, object]


def load(spec: str | Path) -> Spec:
    """Read the spec at a path, or the bundled one of that name."""
    return _sound(load_file(spec))


def loads(text: str, *, name: str = "<spec>") -> Spec:
    """Read a spec from YAML text. Errors cite `name`, and a relative `extends` starts beside it."""
    return _sound(load_source(Source(name, text.removeprefix("\ufeff"))))


def check(spec: Spec | str | Path) -> list[Diagnostic]:
    """Every error of a spec and of its cases that shows without running anything."""
    return examine(spec)[0]


def examine(spec: Spec | str | Path) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The errors of a spec and of its cases, and the warnings."""
    problems, warnings = Problems(), Problems()
    with suppress(LimitError), problems.collecting():
        spec = spec if isinstance(spec, Spec) else load_file(spec)
        groups = [[variants.Variant()]]
        for case in spec.cases:
            with problems.collecting():
                groups.append(list(variants.expand(spec, case, {})))
        for group in groups:
            circuits = 0
            for done, variant in enumerate(group, start=1):
                with problems.collecting():
                    plan = compile_variant(spec, variant, optimize=False)
                    require_modest_total(done, circuits := circuits + len(plan.trials), group)
                    claims = [claim for part in plan.expectations for claim in part.all]
                    warnings.extend(warnings_of([plan], [bind_claims(plan, claims, sampled=False)]))
    return list(problems), list(warnings)


def compile(
    spec: Spec | str | Path,
    *,
    params: Params | None = None,
    case: str | None = None,
    optimize: bool = True,
) -> Plan:
    """Compile a spec, or one of its cases, to weighted circuits and their scoring."""
    spec = spec if isinstance(spec, Spec) else load(spec)
    first, *others = variants.select(spec, case, params or {})
    if others:
        raise SpecError(
            f"the case `{case}` stands for {len(others) + 1} cases",
            help=f"name one of {listing((variant.name for variant in (first, *others)), 3)}",
        )
    return compile_variant(spec, first, optimize=optimize)


def run(
    spec: Spec | Plan | str | Path,
    *,
    backend: str = "auto",
    shots: int | None = None,
    seed: int | None = None,
    alpha: float = DEFAULT_ALPHA,
    noise: Noise | str | None = None,
    params: Params | None = None,
    case: str | None = None,
    optimize: bool = True,
    draws: int | None = None,
    instance: str | None = None,
    decoupling: bool = False,
    twirling: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Report:
    """Compile, run and judge. `shots` is for each circuit; `progress` hears the fraction done."""
    plans = plans_for(spec, params=params, case=case, optimize=optimize)
    device = DeviceOptions(decoupling, twirling, instance)
    return Run.prepare(
        plans,
        backend=backend,
        shots=shots,
        seed=seed,
        alpha=alpha,
        noise=noise,
        draws=draws,
        device=device,
    ).execute(progress)


def resume(run: str | None = None) -> Report:
    """Wait for a recorded hardware run, given by its id or a job's, and judge it."""
    from qspec.backends.ibm import records
    from qspec.hardware import resuming

    return resuming.judge(resuming.fetch(records.find(run)))


def export(plan: Plan, *, to: str, folder: str | Path, force: bool = False) -> list[Path]:
    """Write a plan's programs for `qiskit`, `stim`, `qasm3` or `qpy`, and their manifest."""
    from qspec.exporting import programs  # a run never needs it

    return programs.export(plan, to, Path(folder), force=force)[0]


def plans_for(
    spec: Spec | Plan | str | Path, *, params: Params | None, case: str | None, optimize: bool
) -> list[Plan]:
    if isinstance(spec, Plan):
        if params or case or not optimize:
            raise SpecError("a plan is already compiled", help="pass these options to `compile`")
        return [spec]
    spec = spec if isinstance(spec, Spec) else load(spec)
    wanted, plans, circuits = variants.select(spec, case, params or {}), [], 0
    for variant in wanted:
        plans.append(compile_variant(spec, variant, optimize=optimize))
        require_modest_total(len(plans), circuits := circuits + len(plans[-1].trials), wanted)
    return plans


def _sound(spec: Spec) -> Spec:
    if spec.problems:
        raise SpecError.of(check(spec))
    return spec
