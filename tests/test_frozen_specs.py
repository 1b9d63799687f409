"""Specs of every kind, as written for format 1, keep their meaning."""

from pathlib import Path

import pytest

import qspec

FROZEN = sorted((Path(__file__).parent / "fixtures" / "specs").glob("*.yaml"))


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_a_frozen_spec_still_passes(path):
    spec = qspec.load(path)
    cases = [None, *(case.name for case in spec.cases)]
    verdicts = {qspec.run(spec, case=case, backend="exact", seed=1).verdict for case in cases}
    assert verdicts - {"unchecked"} == {"pass"}


def test_a_frozen_challenge_still_marks_its_solutions():
    folder = Path(__file__).parent / "fixtures" / "challenge_format_1"
    results = qspec.grade(folder / "bernstein_vazirani.yaml", [folder / "class"], jobs=1).results
    assert [result.verdict for result in results] == ["error", "fail", "pass"]
