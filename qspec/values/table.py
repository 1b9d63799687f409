"""A game as arrays, without the answers that no player need ever give."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from qspec.compiler.rules import Rules
from qspec.diagnostics import LimitError
from qspec.expr.columns import SAFE_INTEGER, Array

MOST_ROUNDS = 65_536
MOST_OUTCOMES = 1 << 25
MOST_SEATS = 24
_MOST_ANSWERS_COMPARED = 1_024

Strategy = tuple[Array, ...]  # for each seat, its answer to each question: `int[questions]`


@dataclass(frozen=True, eq=False)
class WinTable:
    """A round is one combination of questions that the referee may ask.

    Answers are numbered among those kept. Where a question has fewer than the seat's others, the
    spare numbers lose.
    """

    asked: Array  # `int[rounds, seats]`
    weights: Array  # `[rounds]`, whole numbers in proportion to the probabilities
    wins: Array  # `bool[rounds, answers of seat 0, answers of seat 1, ...]`
    kept: tuple[tuple[Array, ...], ...]  # for each seat and question, places among all its answers

    @property
    def seats(self) -> range:
        return range(len(self.kept))

    @cached_property
    def total(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def winnable(self) -> int:
        """The weight of the rounds that some answers win, which nothing can exceed."""
        return int(self.weights[self.wins.reshape(len(self.wins), -1).any(axis=1)].sum())

    @cached_property
    def answer_counts(self) -> tuple[Array, ...]:
        """For each seat, `int[questions]`."""
        return tuple(np.array(list(map(len, answers))) for answers in self.kept)

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """For each seat, its number of questions and the most answers that one has."""
        return [(len(self.kept[seat]), self.wins.shape[1 + seat]) for seat in self.seats]

    @property
    def dense_size(self) -> int:
        return math.prod(map(math.prod, self.shapes))

    def dense(self, weights: Array) -> Array:
        """Payoffs, with an axis for each seat that runs over (question, answer)."""
        questions, answers = zip(*self.shapes, strict=True)
        payoffs = np.zeros([*questions, *answers], weights.dtype)
        payoffs[tuple(self.asked.T)] = (self.wins.T * weights).T
        paired = [axis for seat in self.seats for axis in (seat, len(self.seats) + seat)]
        return payoffs.transpose(paired).reshape(list(map(math.prod, self.shapes)))

    @property
    def probabilities(self) -> Array:
        return np.array([weight / self.total for weight in self.weights.tolist()])

    def won(self, strategy: Strategy) -> Array:
        """`bool[rounds]`"""
        return np.asarray(self.wins[np.arange(len(self.wins)), *self._given(strategy)])

    def score(self, strategy: Strategy) -> int:
        return int(self.weights[self.won(strategy)].sum())

    def with_best_response(self, strategy: Strategy, seat: int) -> Strategy:
        """The strategy with one seat's answers changed to the best against the others'."""
        others = self._given(strategy)
        del others[seat]
        options = np.moveaxis(self.wins, 1 + seat, -1)[np.arange(len(self.wins)), *others]
        gains = np.zeros(self.shapes[seat], self.weights.dtype)
        np.add.at(gains, self.asked[:, seat], options * self.weights[:, None])
        return (*strategy[:seat], gains.argmax(axis=1), *strategy[seat + 1 :])

    def only(self, rounds: slice) -> WinTable:
        """The game of some of the rounds, with its questions numbered afresh."""
        numbered = [np.unique(column, return_inverse=True) for column in self.asked[rounds].T]
        kept = tuple(
            tuple(answers[question] for question in questions)
            for answers, (questions, _) in zip(self.kept, numbered, strict=True)
        )
        asked = np.column_stack([places for _, places in numbered])
        return WinTable(asked, self.weights[rounds], self.wins[rounds], kept)

    def _given(self, strategy: Strategy) -> list[Array]:
        return [answers[column] for answers, column in zip(strategy, self.asked.T, strict=True)]


def outcome_count(rules: Rules) -> float:
    """How many entries a table needs, before any answer is left out."""
    if not rules.is_listable or len(rules.seats) > MOST_SEATS:
        return math.inf
    return rules.question_count * math.prod(_widths(rules))


@lru_cache(maxsize=4)
def table_of(rules: Rules) -> WinTable:
    _require_modest_size(rules)
    questions = rules.questions
    wins = np.zeros([len(questions), *_widths(rules)], bool)
    for row, asked in zip(wins, questions, strict=True):
        won = rules.wins(asked)
        row[tuple(map(slice, won.shape))] = won
    total = math.lcm(*(share.denominator for share in questions.values()))
    weights = [int(share * total) for share in questions.values()]
    table = WinTable(
        asked=np.array(list(questions)),
        weights=np.array(weights, np.int64 if total < SAFE_INTEGER else object),
        wins=wins,
        kept=tuple(tuple(np.arange(len(a)) for a in seat.answers) for seat in rules.seats),
    )
    while True:  # an answer may have been worth keeping only against one that has now gone
        before = sum(map(sum, table.answer_counts))
        for seat in table.seats:
            table = _without_dominated(table, seat)
        if sum(map(sum, table.answer_counts)) == before:
            return table


def _widths(rules: Rules) -> list[int]:
    return [max(map(len, seat.answers)) for seat in rules.seats]


def _require_modest_size(rules: Rules) -> None:
    for count, most, noun in (
        (lambda: len(rules.seats), MOST_SEATS, "players"),
        (lambda: rules.question_count, MOST_ROUNDS, "combinations of questions"),
        (lambda: outcome_count(rules), MOST_OUTCOMES, "combinations of questions and answers"),
    ):
        if count() > most:
            raise LimitError(
                f"this game is too large to solve: it has more than {most:,} {noun}",
                help="use fewer players, questions or answers",
            )


def _without_dominated(table: WinTable, seat: int) -> WinTable:
    """Leave out each answer that wins only where another does.

    A player can always give that other instead, so no value changes, classical or not.
    """
    wins = np.moveaxis(table.wins, 1 + seat, 1)
    narrowed, kept = np.zeros_like(wins), []
    for places, rounds in zip(table.kept[seat], _rounds_by_question(table, seat), strict=True):
        block = wins[rounds, : len(places)]
        useful = _undominated(block.swapaxes(0, 1).reshape(len(places), -1))
        narrowed[rounds, : len(useful)] = block[:, useful]
        kept.append(places[useful])
    return replace(
        table,
        wins=np.moveaxis(narrowed[:, : max(map(len, kept))], 1, 1 + seat),
        kept=(*table.kept[:seat], tuple(kept), *table.kept[seat + 1 :]),
    )


def _rounds_by_question(table: WinTable, seat: int) -> Sequence[Array]:
    column = table.asked[:, seat]
    counts = np.bincount(column, minlength=len(table.kept[seat]))
    return np.split(np.argsort(column, kind="stable"), np.cumsum(counts)[:-1])


def _undominated(wins: Array) -> Array:
    """The rows of `bool[answers, situations]` that no other covers, and the first of equals."""
    useful = np.flatnonzero(wins.any(axis=1))
    if not len(useful):
        return np.zeros(1, int)
    if len(useful) > _MOST_ANSWERS_COMPARED:
        return useful
    rows = wins[useful].astype(np.float32)
    covered = rows @ (1 - rows).T == 0
    beaten = covered & (~covered.T | np.tri(len(useful), k=-1, dtype=bool))
    return np.asarray(useful[~beaten.any(axis=1)])
