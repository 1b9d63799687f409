import pytest

from tests.fuzzing.attempts import TARGETS, attempt


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_gives_a_result_or_a_located_error(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = [attempt(target, seed) for seed in range(200)]
    assert 20 < sum(results) < 180
