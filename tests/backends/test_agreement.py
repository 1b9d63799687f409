"""Random programs give one distribution on every backend, with passes on and off."""

import pytest

from tests.backends.random_programs import random_puzzle
from tests.support import assert_same_distribution, assert_sampled_from, distribution


@pytest.mark.parametrize("feedback", [False, True], ids=["straight", "feedback"])
@pytest.mark.parametrize("clifford", [False, True], ids=["general", "clifford"])
@pytest.mark.parametrize("seed", range(12))
def test_backends_agree(seed, clifford, feedback):
    spec = random_puzzle(seed, clifford=clifford, feedback=feedback)
    expected = distribution(spec, optimize=False)
    assert sum(expected.values()) == pytest.approx(1)
    assert_same_distribution(distribution(spec), expected)
    for backend in ["aer", "stim"] if clifford else ["aer"]:
        for optimize in (False, True):
            counts = distribution(spec, backend, shots=3000, optimize=optimize)
            assert sum(counts.values()) == 3000
            assert_sampled_from(counts, expected)


def test_the_comparison_can_fail():
    with pytest.raises(AssertionError):
        assert_sampled_from({"0": 1700, "1": 1300}, {"0": 0.5, "1": 0.5})
    with pytest.raises(AssertionError):
        assert_sampled_from({"0": 2999, "1": 1}, {"0": 1})
