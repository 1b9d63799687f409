"""The no-signalling value: the best of all correlations that carry no message, as a linear program.

The unknowns are p(answers | questions). With any one seat's answer summed out, what is left may not
depend on that seat's question.
"""

import itertools
import math
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from qspec.diagnostics import LimitError
from qspec.expr.columns import Array
from qspec.values.background import in_background
from qspec.values.table import PayoffTable

MOST_UNKNOWNS = 100_000


def nonsignalling_value(table: PayoffTable, seconds: float) -> float:
    """The value, rounded up by no more than the solver's tolerance."""
    asked, gains = _rounds(table)
    silence = sparse.vstack([_silence(asked, gains.shape, seat) for seat in table.seats]).tocsr()
    gains = gains.reshape(len(asked), -1)
    sums = sparse.kron(sparse.eye_array(len(asked)), np.ones((1, gains.shape[1])))
    program = partial(
        linprog,
        -gains.ravel(),
        A_eq=sparse.vstack([silence, sums]),
        b_eq=np.repeat([0, 1], [silence.shape[0], len(asked)]),
        method="highs-ipm",
        options={"time_limit": max(seconds, 1e-3)},
    )
    solved: Any = in_background(program)
    if not solved.success:
        raise LimitError(
            f"the no-signalling value was not found: {solved.message}", help="raise `--time-limit`"
        )
    # Adding any multiples of the constraints changes no score, and then no round can give more
    # than its largest entry. So this bound holds however inexact the solver's multipliers are.
    multipliers = solved.eqlin.marginals[: silence.shape[0]]
    adjusted = gains + (silence.T @ multipliers).reshape(gains.shape)
    sizes = gains + (abs(silence).T @ abs(multipliers)).reshape(gains.shape)
    rounding = 4 * (len(table.seats) + 1) * np.finfo(float).eps * sizes.max(axis=1).sum()
    return table.above_floor(math.fsum(adjusted.max(axis=1)) + float(rounding))


def _rounds(table: PayoffTable) -> tuple[Array, Array]:
    """The questions that need probabilities, and `[rounds, answers...]` of what each pays.

    Two players can fill in unasked questions by answering independently. More cannot always.
    """
    is_complete = len(table.seats) > 2
    if (unknowns := table.dense_size if is_complete else table.payoffs.size) > MOST_UNKNOWNS:
        raise LimitError(
            f"the no-signalling value has {unknowns:,} unknowns, "
            f"over the limit of {MOST_UNKNOWNS:,}",
            help="use fewer players, questions or answers",
        )
    gains = table.gains
    if not is_complete:
        return table.asked, gains
    counts = [questions for questions, _ in table.shapes]
    padded = np.zeros((math.prod(counts), *gains.shape[1:]))
    padded[np.ravel_multi_index(tuple(table.asked.T), counts)] = gains
    return np.array(list(itertools.product(*map(range, counts)))), padded


def _silence(asked: Array, shape: tuple[int, ...], seat: int) -> sparse.coo_array:
    """Rows that are 0 when the other seats see the same, whatever this one is asked."""
    others = np.delete(asked, seat, axis=1)
    order = np.array(sorted(range(len(asked)), key=others.tolist().__getitem__))
    alike = (others[order[1:]] == others[order[:-1]]).all(axis=1)
    unknowns = np.moveaxis(np.arange(math.prod(shape)).reshape(shape), 1 + seat, -1)
    pairs = np.concatenate([unknowns[order[:-1][alike]], unknowns[order[1:][alike]]], axis=-1)
    columns = pairs.reshape(-1, pairs.shape[-1])
    signs = np.tile(np.repeat([1.0, -1.0], shape[1 + seat]), len(columns))
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return sparse.coo_array((signs, (rows, columns.ravel())), (len(columns), unknowns.size))
