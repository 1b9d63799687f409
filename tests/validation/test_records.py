"""A validation on record is judged later as it would have been at once."""

import json

import pytest

import qspec
from qspec.backends.base import Execution
from qspec.backends.counts import Counts
from qspec.validation.records import judge_stored
from tests.support import ROOT
from tests.validation.codes import verdicts

FROZEN = json.loads((ROOT / "tests/fixtures/validation_format_1.json").read_text())
EXECUTIONS = [Execution(Counts.from_text(counts), 0) for counts in FROZEN["counts"]]


def test_a_record_of_format_1_opens():
    validation = judge_stored(FROZEN["details"], EXECUTIONS, backend="ibm_brisbane")
    assert verdicts(validation) == ["invalid", "valid", "inconclusive", "valid"]
    assert [result.input for result in validation.results] == ["12", "13", "1.2E+12", "0071"]
    assert [result.shots for result in validation.results] == [400, 400, 0, 400]
    assert validation.reference.input == "0"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "upgrade qspec"),
        ({"experiments": []}, "damaged"),
        ({"alpha": None}, "damaged"),
    ],
)
def test_a_newer_or_damaged_record_is_refused(change, message):
    with pytest.raises(qspec.SpecError, match=message):
        judge_stored(FROZEN["details"] | change, EXECUTIONS, backend="ibm_brisbane")
