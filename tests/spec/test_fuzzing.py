import pytest

from tests.spec.fuzzing import TARGETS, attempt


@pytest.mark.parametrize("target", TARGETS)
def test_mutated_input_gives_a_result_or_a_located_error(target):
    results = [attempt(target, seed) for seed in range(200)]
    assert 20 < sum(results) < 180
