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
