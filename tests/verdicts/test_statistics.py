"""The intervals miss the truth no more often than they say."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from scipy.stats import beta, binom

import qspec
from qspec.verdicts.statistics import binomial_interval, mean_interval, share_interval
from tests.support import puzzle

ALPHA = 0.1


@pytest.mark.parametrize("shots", [1, 3, 20, 300])
def test_exact_error_rate_on_one_circuit(shots):
    bounds = [mean_interval(Fraction(hits, shots), shots, ALPHA) for hits in range(shots + 1)]
    for true in (0.001, 0.03, 0.25, 0.5, 0.9, 0.999):
        missing = [hits for hits, interval in enumerate(bounds) if true not in interval]
        assert binom.pmf(missing, shots, true).sum() <= ALPHA


@pytest.mark.parametrize(("hits", "shots"), [(0, 50), (7, 50), (5000, 10_000), (9999, 10_000)])
def test_contains_clopper_pearson_and_is_not_much_wider(hits, shots):
    ours = mean_interval(Fraction(hits, shots), shots, 1e-6)
    low = beta.ppf(5e-7, hits, shots - hits + 1) if hits else 0
    high = beta.isf(5e-7, hits + 1, shots - hits)
    assert ours.low <= low
    assert ours.high >= high - 1e-12
    assert ours.high - ours.low < 1.25 * (high - low)


def test_simulated_error_rate_on_circuits_of_unequal_weight():
    rng, shots = np.random.default_rng(1), 25
    weights, chances = np.array([0.9, 0.07, 0.03]), np.array([0.5, 0.99, 0.02])
    means = rng.binomial(shots, chances, (3000, 3)) / shots @ weights

    def miss_rate(count):
        interval = cache(lambda mean: mean_interval(mean, count, ALPHA))
        return np.mean([weights @ chances not in interval(mean) for mean in means])

    assert miss_rate(shots / weights.max()) <= ALPHA
    assert miss_rate(3 * shots) > ALPHA  # pooling them as if they were alike would not do


def test_simulated_error_rate_of_a_conditional():
    draws = np.random.default_rng(1).multinomial(60, [0.15, 0.05, 0.8], 3000)
    interval = cache(lambda a, b: share_interval(a / 60, b / 60, 60, ALPHA))
    assert np.mean([0.75 not in interval(a, b) for a, b, _ in draws]) <= ALPHA


def test_true_claims_share_one_budget_end_to_end():
    claims = ["P(m[0]) == 1/2", "P(m[1], given=m[0]) == 1/2", "mean(sum(m)) == 1", "P(m[1]) > 1/2"]
    plan = qspec.compile(puzzle(["h q", "measure q -> m"], 2, expect=claims))
    wrong = 0
    for seed in range(150):
        *true, false = qspec.run(plan, shots=1000, seed=seed, alpha=ALPHA).claims
        wrong += any(claim.verdict == "fail" for claim in true) or false.verdict == "pass"
    assert wrong <= ALPHA * 150


@pytest.mark.parametrize("alpha", [0.05, 1e-6, 1e-30])
@pytest.mark.parametrize(("ones", "zeros"), [(1, 0), (0, 9), (3, 7), (853, 147), (4, 10**7)])
def test_the_binomial_interval_is_clopper_and_pearson_s(ones, zeros, alpha):
    found = binomial_interval(ones, zeros, alpha, are_alike=True)
    low = beta.ppf(alpha / 2, ones, zeros + 1) if ones else 0
    high = beta.isf(alpha / 2, ones + 1, zeros) if zeros else 1
    assert (found.low, found.high) == pytest.approx((low, high), rel=1e-6)
