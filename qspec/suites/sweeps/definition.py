"""A sweep as plain data, and the one function that turns it into a point wherever it runs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import qspec
from qspec import api
from qspec.backends.base import derive_seed
from qspec.backends.noise import Noise
from qspec.compiler.plan import Plan
from qspec.diagnostics import BackendError, Diagnostic, QspecError, Source, SpecError
from qspec.expr.parser import parse_claim, parse_expression
from qspec.expr.syntax import Call, Claim, Expr, Literal, children
from qspec.judge.report import ClaimResult
from qspec.runner import Run
from qspec.spec.loader import load_stored
from qspec.spec.model import Expectations, Game, Spec, Validator
from qspec.suites.sweeps.axis import Axis

WIN_RATE = "P(win)"


@dataclass(frozen=True)
class Reading:
    """One figure at one point. It has no value if, say, no shot met its `given`."""

    value: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Point:
    index: int
    backend: str
    shots: int | None
    seed: int
    readings: tuple[Reading, ...]  # one for each figure
    classical_value: float | None


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """It carries the text of its spec, so a worker needs no shared files."""

    sources: tuple[Source, ...]
    axis: Axis
    figures: tuple[str, ...]
    case: str | None
    settings: Mapping[str, str]
    backend: str
    noise: Noise | None
    shots: int | None
    alpha: float  # for every interval of the sweep together
    seed: int

    @property
    def spec(self) -> Spec:
        return _loaded(self.sources)

    def prepare(self, index: int) -> Run:
        axis, value = self.axis, self.axis.values[index]
        settings, noise = dict(self.settings), self.noise
        if axis.is_noise:
            noise = (noise or Noise())._replace(**{axis.name: float(value)})
        else:
            settings[axis.name] = value
        plan = api.compile(self.spec, params=settings, case=self.case)
        return Run.prepare(
            [_asking_for(self.figures, plan)],
            backend=self.backend,
            shots=self.shots,
            seed=derive_seed(self.seed, value) % 2**32,
            alpha=self.alpha / len(axis.values),
            noise=noise,
        )


def measure(sweep: Sweep, index: int, version: str = qspec.__version__) -> Point:
    """The same point in any process. `version` is that of the qspec which asks for it."""
    if version != qspec.__version__:
        raise BackendError(
            f"a worker has qspec {qspec.__version__}, not {version}",
            help="install the same versions on every machine",
        )
    try:
        report = sweep.prepare(index).execute()
    except QspecError as error:
        place = f"{sweep.axis.name}={sweep.axis.values[index]}"
        error.diagnostics = tuple(_at(place, diagnostic) for diagnostic in error.diagnostics)
        raise
    game = report.cases[0].game
    bound = None if not game or game.classical_value is None else float(game.classical_value)
    readings = tuple(map(_reading, report.claims))
    return Point(index, report.backend, report.shots, report.seed, readings, bound)


def default_figures(spec: Spec, case: str | None, settings: Mapping[str, str]) -> tuple[str, ...]:
    """A game's win rate, a validator's acceptance, or else what the claims estimate."""
    if isinstance(spec.body, Game):
        return (WIN_RATE,)
    if isinstance(spec.body, Validator):
        return ("P(accept)",)
    plan = api.compile(spec, params=settings, case=case)
    claims = [claim for part in plan.expectations for claim in part.all]
    found = [text for claim in claims for text in _estimates(claim)]
    if not found:
        raise SpecError(
            "this spec has no claim to take a figure from",
            help='name one, as in `--figure "P(m == 1)"`',
        )
    return tuple(dict.fromkeys(found))


def _estimates(claim: Claim) -> Iterator[str]:
    def is_estimated(expr: Expr) -> bool:
        is_call = isinstance(expr, Call) and expr.function.name in ("P", "mean")
        return is_call or any(map(is_estimated, children(expr)))

    # The claim's own text has lost any quoting and folding that YAML gave it.
    written = parse_claim(claim.text)
    yield from (side.span.text for side in (written.left, written.right) if is_estimated(side))


def _asking_for(figures: tuple[str, ...], plan: Plan) -> Plan:
    """The judge gives the value and the interval of any claim's left side."""
    claims = []
    for figure in figures:
        span = Source("--figure", figure).span
        claims.append(Claim(span, figure, parse_expression(figure, span), ">=", Literal(span, 0)))
    return replace(plan, expectations=(Expectations(tuple(claims)),))


def _reading(claim: ClaimResult) -> Reading:
    numbers = (claim.value, *(claim.interval or (claim.value, claim.value)))
    return Reading(*(float(n) if n is not None and abs(n) < 1e308 else None for n in numbers))


def _at(place: str, diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, message=f"at {place}: {diagnostic.message}")


@lru_cache(maxsize=4)
def _loaded(sources: tuple[Source, ...]) -> Spec:
    return load_stored(sources)
