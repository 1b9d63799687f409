"""The kinds of spec, and the loading and checking of a spec of any of them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from qspec.compiler.compiling import compile_variant, require_modest_total
from qspec.compiler.variants import Variant, expand
from qspec.diagnostics import Diagnostic, LimitError, Problems, Source, SpecError
from qspec.spec import library
from qspec.spec.loader import Kind, ParentFinder, parent_on_disk, read_spec
from qspec.spec.model import Spec
from qspec.verdicts.case import Rubric, warnings_of

KINDS = {
    "puzzle": Kind(
        "qspec.spec.puzzle:read_puzzle",
        "qspec.spec.puzzle:check_puzzle",
        "qspec.compiler.puzzle:compile_puzzle",
    ),
    "game": Kind(
        "qspec.spec.game:read_game",
        "qspec.spec.game:check_game",
        "qspec.compiler.game:compile_game",
    ),
    "validator": Kind(
        "qspec.spec.puzzle:read_validator",
        "qspec.spec.puzzle:check_validator",
        "qspec.compiler.puzzle:compile_validator",
    ),
    "minesweeper": Kind(
        "qspec.minesweeper.spec:read_level",
        "qspec.minesweeper.spec:check_level",
        "qspec.minesweeper.circuit:compile_level",
    ),
}

AnySpec = Spec | str | Path  # a spec, a path, or a bundled name


def load_source(source: Source, find_parent: ParentFinder = parent_on_disk) -> Spec:
    """Errors that leave the spec usable are not raised, but kept in its `problems`."""
    return read_spec(source, KINDS, find_parent)


def load_file(reference: str | Path) -> Spec:
    """As `load_source`, for a path or a bundled name."""
    return load_source(library.read_source(library.find_spec(str(reference))))


def load_stored(sources: Sequence[Source]) -> Spec:
    """A spec from a copy of its `sources`, whatever has happened to the files since."""
    parents = iter(sources[1:])

    def next_parent(reference: str, child: Source) -> Source:
        if parent := next(parents, None):
            return parent
        raise SpecError(f"the stored spec lacks `{reference}`")

    return load_source(sources[0], next_parent)


def load_sound(spec: AnySpec) -> Spec:
    """The spec, unless reading it found an error. Then every error that it has is raised."""
    spec = spec if isinstance(spec, Spec) else load_file(spec)
    if spec.problems:
        raise SpecError.of(examine(spec)[0])
    return spec


def examine(spec: AnySpec) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The errors of a spec and of its cases, and the warnings."""
    problems, warnings = Problems(), Problems()
    with suppress(LimitError), problems.collecting():
        spec = spec if isinstance(spec, Spec) else load_file(spec)
        groups = [[Variant()]]
        for case in spec.cases:
            with problems.collecting():
                groups.append(list(expand(spec, case, {})))
        for group in groups:
            circuits = 0
            for done, variant in enumerate(group, start=1):
                with problems.collecting():
                    plan = compile_variant(spec, variant, optimize=False)
                    require_modest_total(done, circuits := circuits + len(plan.trials), group)
                    claims = [claim for part in plan.expectations for claim in part.all]
                    warnings.extend(warnings_of([Rubric(plan, claims, is_exact=True)]))
    return list(problems), list(warnings)
