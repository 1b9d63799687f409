"""A best strategy as weighted MaxSAT, which is quick when few rounds must be lost."""

import time
from contextlib import suppress
from functools import partial

import numpy as np
from pysat.card import CardEnc, EncType
from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF

from qspec.expr.columns import Array
from qspec.values.background import in_background
from qspec.values.table import Strategy, WinTable

MOST_LITERALS = 4_000_000
_MOST_PAIRWISE = 16


def fits(table: WinTable) -> bool:
    return table.wins.size * len(table.seats) <= MOST_LITERALS


def best_by_maxsat(table: WinTable, deadline: float) -> tuple[Strategy | None, int]:
    """A best strategy, unless the deadline passes first, and a score that none exceeds."""
    with _Solver(_formula(table), solver="g4", minz=True) as solver:
        model = None
        with suppress(TimeoutError):
            search = partial(solver.compute, expect_interrupt=True)
            model = in_background(search, deadline - time.monotonic(), stop=solver.interrupt)
        ceiling = table.total - solver.cost
    if model is None:
        return None, ceiling
    return tuple(np.isin(chosen, model).argmax(axis=1) for chosen in _variables(table)), ceiling


class _Solver(RC2Stratified):  # type: ignore[misc]
    def get_core(self) -> None:
        # After an interrupt RC2 would charge for a stale core, and its cost would prove nothing.
        if self.oracle.get_status() is None:
            raise TimeoutError
        super().get_core()


def _variables(table: WinTable) -> list[Array]:
    """For each seat, `int[questions, answers]`. The numbers below them are the rounds."""
    variables, start = [], len(table.wins) + 1
    for questions, answers in table.shapes:
        variables.append(start + np.arange(questions * answers).reshape(questions, answers))
        start += questions * answers
    return variables


def _formula(table: WinTable) -> WCNF:
    """Each question has one answer. In a round that is won, the answers of all seats but one
    leave that seat only its winning ones."""
    variables, formula = _variables(table), WCNF()
    formula.nv = int(variables[-1].max())
    for of_seat, counts in zip(variables, table.answer_counts, strict=True):
        for answers, count in zip(of_seat.tolist(), counts, strict=True):
            encoding = EncType.pairwise if count <= _MOST_PAIRWISE else EncType.seqcounter
            one = CardEnc.equals(answers[:count], top_id=formula.nv, encoding=encoding)
            formula.extend([*one.clauses, *([-spare] for spare in answers[count:])])
    rounds = zip(table.asked, table.wins, table.weights.tolist(), strict=True)
    for won, (asked, wins, weight) in enumerate(rounds, start=1):
        formula.append([won], weight=weight)
        answers = [of_seat[q].tolist() for of_seat, q in zip(variables, asked, strict=True)]
        for seat in table.seats:
            others, allowed = answers[:seat] + answers[seat + 1 :], np.moveaxis(wins, seat, -1)
            for given in np.argwhere(~allowed.all(axis=-1)).tolist():
                premise = [-options[k] for options, k in zip(others, given, strict=True)]
                winning = [answers[seat][k] for k in np.flatnonzero(allowed[tuple(given)])]
                formula.hard.append([-won, *premise, *winning])
    return formula
