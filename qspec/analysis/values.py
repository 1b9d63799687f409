"""Works out a game's values, each with the method that suits its size.

The methods are imported as they are needed: SciPy takes longer to load than most games to solve.
"""

from __future__ import annotations

import math
import secrets
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from qspec import api
from qspec.analysis import seesaw
from qspec.analysis.frames import in_plain_frames
from qspec.analysis.moments import LEVELS, word_count
from qspec.analysis.result import Analysis
from qspec.analysis.writing import StrategyWriter
from qspec.classical.table import table_of
from qspec.classical.value import SECONDS, Classical, best_classical
from qspec.compiler import variants
from qspec.compiler.rules import Rules
from qspec.diagnostics import BackendError, Diagnostic, LimitError, Source, SpecError, suggest
from qspec.expr.values import show
from qspec.spec.loader import load_stored
from qspec.spec.model import Game, Spec

PARTS = ("classical", "lower", "upper", "nonsignalling")
RESTARTS = 20
MOST_RESTARTS = 10_000
QUICK_WORDS = 120
MOST_WORDS_UNASKED = 300
MOST_QUBITS_UNASKED = 3
_DIGITS = 12


def analyze(
    spec: Spec | str | Path,
    *,
    params: api.Params | None = None,
    case: str | None = None,
    only: Collection[str] = (),
    level: str | None = None,
    qubits: int | None = None,
    restarts: int = RESTARTS,
    seed: int | None = None,
    time_limit: float = SECONDS,
    progress: Callable[[float], None] | None = None,
) -> Analysis:
    """A game's classical, quantum and no-signalling values, from its rules alone.

    What `only`, `level` or `qubits` asks for by name is an error if the game is too large for it.
    Anything else is then left out, with a note. `time_limit` is in seconds, for each of `PARTS`.
    """
    only, level = [only] if isinstance(only, str) else only, level and str(level).upper()
    _check_options(only, level, qubits, restarts, time_limit)
    spec = spec if isinstance(spec, Spec) else api.load(spec)
    plan = api.compile(_rules_only(spec), params=params, case=case)
    assert plan.scoring.rules
    rules, seed = plan.scoring.rules, secrets.randbits(32) if seed is None else seed
    overridden = variants.select(spec, case, params or {})[0].settings
    writer = StrategyWriter(spec, plan, rules, list(overridden))
    named = {*only, *["upper"] * bool(level), *["lower"] * bool(qubits)}
    wanted, solver = named if only else set(PARTS), _Solver(rules, named, time_limit)
    solver.refuse_early(level, qubits)
    levels = ([level] if level else solver.affordable_levels()) if "upper" in wanted else []
    quick = [name for name in levels[:1] if level or word_count(solver.table, name) <= QUICK_WORDS]

    # Each bound tells the methods after it when they can stop.
    stages: list[tuple[bool, Callable[[], None]]] = [
        (bool(wanted & {"classical", "lower"}), solver.solve_classical),
        ("nonsignalling" in wanted, solver.solve_nonsignalling),
        (True, lambda: solver.tighten(quick, always=bool(level))),
        ("lower" in wanted, lambda: solver.search(qubits, restarts, seed)),
        ("lower" in wanted, lambda: solver.score(spec, writer)),
        (True, lambda: solver.tighten([name for name in levels if name not in quick])),
    ]
    for done, (is_wanted, stage) in enumerate(stages):
        if progress:
            progress(done / len(stages))
        if is_wanted:
            stage()
    method, upper = solver.least_bound()
    return Analysis(
        spec=spec,
        case=plan.case,
        params={name: show(value) for name, value in plan.params.items()},
        seed=seed,
        classical=solver.classical_within(upper),
        lower=solver.lower if "lower" in wanted else None,
        qubits=(solver.found.qubits if solver.found else 0) if "lower" in wanted else None,
        upper=upper if "upper" in wanted else None,
        upper_method=method if "upper" in wanted else None,
        npa=solver.npa,
        nonsignalling=solver.nonsignalling,
        notes=tuple(dict.fromkeys(solver.notes)),
        warnings=plan.warnings,
        _rules=rules,
        _writer=writer,
        _found=solver.found,
    )


class _Solver:
    """The bounds so far, and the methods that bring them together."""

    def __init__(self, rules: Rules, required: Collection[str], seconds: float) -> None:
        self._rules, self._required = rules, required
        self._seconds = dict.fromkeys(PARTS, seconds)  # what each part has left
        self.table = table_of(rules)
        self._winnable = self.table.winnable / self.table.total
        self.lower = 0.0
        self.classical: Classical | None = None
        self.found: seesaw.QuantumStrategy | None = None
        self.nonsignalling: float | None = None
        self.npa: dict[str, float] = {}
        self.notes: list[Diagnostic] = []

    def refuse_early(self, level: str | None, qubits: int | None) -> None:
        if "lower" in self._required:
            seesaw.require_searchable(self.table, qubits or 1)
        if "upper" in self._required:
            from qspec.analysis.npa import require_solvable

            require_solvable(self.table, level or LEVELS[0])

    def affordable_levels(self) -> list[str]:
        first, *higher = LEVELS
        return [first, *(n for n in higher if word_count(self.table, n) <= MOST_WORDS_UNASKED)]

    def least_bound(self) -> tuple[str, float]:
        bounds = {f"NPA level {level}": bound for level, bound in self.npa.items()}
        bounds |= {} if self.nonsignalling is None else {"no-signalling": self.nonsignalling}
        bounds |= {"the rounds that can be won": self._winnable}
        return min(bounds.items(), key=lambda named: named[1])

    def classical_within(self, upper: float) -> Classical | None:
        """A bound on quantum players bounds classical ones too, whose scores come in steps."""
        if not self.classical or self.classical.is_exact:
            return self.classical
        steps = math.floor(Fraction(math.nextafter(upper, 2)) * self.table.total)
        ceiling = min(self.classical.upper, Fraction(steps, self.table.total))
        return self.classical._replace(upper=ceiling)

    def solve_classical(self) -> None:
        self.classical = best_classical(self._rules, seconds=self._seconds["classical"])
        self.lower = float(self.classical.lower)

    def solve_nonsignalling(self) -> None:
        from qspec.analysis.nonsignalling import nonsignalling_value

        with self._attempting("nonsignalling") as deadline:
            value = nonsignalling_value(self.table, deadline - time.monotonic())
            self.nonsignalling = min(_rounded_up(value), self._winnable)

    def tighten(self, levels: Collection[str], *, always: bool = False) -> None:
        for level in levels:
            if always or (self._has_gap() and self._seconds["upper"] > 0):
                from qspec.analysis.npa import npa_bound

                with self._attempting("upper") as deadline:
                    bound = npa_bound(self.table, level, deadline - time.monotonic())
                    self.npa[level] = min(_rounded_up(bound), 1.0)

    def search(self, qubits: int | None, restarts: int, seed: int) -> None:
        """More qubits have to earn their place, by winning noticeably more."""
        sizes = [qubits] if qubits else self._promising_sizes()
        for place, size in enumerate(sizes):
            with self._attempting("lower", share=1 / len(sizes[place:])) as deadline:
                if self._has_gap():
                    goal = self.least_bound()[1]
                    found = seesaw.search(
                        self.table, size, restarts=restarts, seed=seed, goal=goal, deadline=deadline
                    )
                    if found.value > self.lower + seesaw.CLOSE_ENOUGH:
                        self.found, self.lower = in_plain_frames(found), found.value

    def score(self, spec: Spec, writer: StrategyWriter) -> None:
        """Trust the search for nothing: the lower bound is what its spec wins on `exact`."""
        if self.found and self.classical:
            text = writer.quantum(self.found, "game", self.classical.upper)
            written = load_stored([Source("<strategy>", text), *spec.sources])
            (claim,) = api.run(written, backend="exact").claims
            assert claim.value is not None
            self.lower = min(round(float(claim.value), _DIGITS), self._winnable)
            self.found = replace(self.found, value=self.lower)

    def _promising_sizes(self) -> list[int]:
        """Up to enough qubits to tell all answers apart, and two where that is only one."""
        most_answers = max(answers for _, answers in self.table.shapes)
        most = min(max(2, (most_answers - 1).bit_length()), MOST_QUBITS_UNASKED)
        return list(range(1, 1 + max(1, min(most, seesaw.MOST_QUBITS // len(self.table.seats)))))

    def _has_gap(self) -> bool:
        return self.least_bound()[1] - self.lower > seesaw.CLOSE_ENOUGH

    @contextmanager
    def _attempting(self, part: str, share: float = 1) -> Iterator[float]:
        """Gives a deadline. A method that cannot run is only noted, unless it was asked for."""
        started, allowed = time.monotonic(), self._seconds[part] * share
        try:
            yield started + allowed
        except (LimitError, BackendError) as error:
            if part in self._required:
                raise
            self.notes += error.diagnostics
        else:
            if part in ("lower", "upper") and time.monotonic() > started + allowed:
                message = f"time ran out, so the quantum {part} bound may be looser than need be"
                self.notes.append(Diagnostic(message, help="raise `--time-limit`"))
        self._seconds[part] -= time.monotonic() - started


def _rounded_up(bound: float) -> float:
    return float(math.ceil(Fraction(math.nextafter(bound, 2)) * 10**_DIGITS) / 10**_DIGITS)


def _rules_only(spec: Spec) -> Spec:
    if not isinstance(spec.body, Game):
        raise SpecError(
            f"only a game can be analysed, and this is a {spec.kind}",
            spec.kind.span,
            "`qspec run` shows how it does",
        )
    players = tuple(replace(player, strategy=None) for player in spec.body.players)
    game = replace(spec.body, players=players, shared=())
    return replace(spec, body=game, registers={}, unitaries={}, oracles={})


def _check_options(
    only: Collection[str], level: str | None, qubits: int | None, restarts: int, seconds: float
) -> None:
    for part in only:
        if part not in PARTS:
            raise SpecError(f"there is no value called `{part}`", help=suggest(part, PARTS))
    if level is not None and level not in LEVELS:
        raise SpecError(f"there is no NPA level `{level}`", help="choose `1`, `1+AB` or `2`")
    for count, most, noun in (
        (qubits, seesaw.MOST_QUBITS_EACH, "qubits for each player"),
        (restarts, MOST_RESTARTS, "restarts"),
    ):
        if count is not None and not 1 <= count <= most:
            raise SpecError(f"cannot search with {count:,} {noun}", help=f"ask for 1 to {most:,}")
    if not 0 < seconds <= 10**6:
        raise SpecError(
            f"the time limit cannot be {seconds:g} seconds",
            help="give more than 0, up to 1,000,000",
        )
