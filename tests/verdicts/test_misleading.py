"""Claims and reports that could mislead, each with what it must say instead."""

import math
from fractions import Fraction

import numpy as np
import pytest

import qspec
from tests.support import INPUTS, puzzle


def verdicts(name, **options):
    return [claim.verdict for claim in qspec.run(INPUTS / name, seed=1, **options).claims]


def test_exact_claims_allow_only_for_rounding():
    assert verdicts("exact_tolerance.yaml", backend="exact") == ["pass", "pass", "fail", "fail"]


@pytest.mark.parametrize("k", [17, 18, 30])
def test_the_exact_mean_of_large_numbers(k):
    (claim,) = qspec.run(INPUTS / "exact_mean.yaml", backend="exact", params={"k": k}).claims
    assert (claim.verdict, claim.value) == ("fail", pytest.approx(math.sin(0.5) ** 2 * 10**k))


def test_a_wide_range_does_not_loosen_an_equality():
    assert verdicts("loose_equality.yaml") != ["pass"]


def test_a_sampled_equality_states_its_precision(cli):
    ran = cli("run", "chsh", "--seed", 1)
    assert (ran.code, "only consistent with the shots, to within 0.0" in ran.out) == (0, True)


def test_a_number_is_not_compared_with_text(cli):
    ran = cli("run", INPUTS / "binary_param.yaml", "--backend", "exact")
    assert ran.code == 2
    assert 'binary_param.yaml:13:7: error: this compares the number 5 with the text "0b' in ran.err


def test_a_win_that_is_a_number_gets_a_warning(cli):
    ran = cli("analyze", INPUTS / "numeric_win.yaml", "--only", "classical", "--json")
    assert "numeric_win.yaml:6:6: warning: `win` can be -1" in ran.err
    assert [warning["line"] for warning in ran.json["warnings"]] == [6]


@pytest.mark.parametrize(("given", "count"), [(", given=r != 1", 1), ("", 0)])
def test_the_classical_bound_does_not_hold_for_discarded_rounds(given, count):
    spec = qspec.loads(
        "qspec: 1\nkind: game\nwin: r == 0\n"
        "players: {p: {question: x in range(2), answer: r in range(2)}}\n"
        "registers: {q: {qubits: 1, owner: p}}\n"
        "strategy: {p: {do: [h q, measure q -> m], reply: 'm[0]'}}\n"
        f"expect: P(win{given}) > classical_value\n"
    )
    warnings = qspec.run(spec, backend="exact").warnings
    assert sum("discarded by their answers" in warning.message for warning in warnings) == count


def test_shadowing_a_built_in_of_another_file_s_claim_gets_a_warning():
    spec = qspec.loads("qspec: 1\nextends: chsh\nlet: {classical_value: 0}\n")
    (warning,) = qspec.run(spec, backend="exact").warnings
    assert ("classical_value" in warning.message, warning.span.line) == (True, 3)


def test_no_view_rounds_a_figure_to_certainty(cli, tmp_path):
    noisy = ("--noise", "readout=0.00001", "--shots", 100_000, "--seed", 1)
    out = cli("run", "magic_square", *noisy, "--html", tmp_path / "r.html").out
    for view in (out, (tmp_path / "r.html").read_text()):
        assert "1.0000" not in view
        assert "100.0%" not in view
    assert "0.9999" in out


def test_no_figure_is_rounded_into_agreement_with_a_failed_claim():
    spec = puzzle(["ry(pi/2 + 1e-7) q", "measure q -> m"], 1, expect="P(m) == 1/2")
    (claim,) = qspec.run(spec, backend="exact").claims
    value, _, expected = claim.spelt()
    assert (claim.verdict, Fraction(value) == Fraction(expected)) == ("fail", False)


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("big_ints", ()),
        ("exact_wide", ("--backend", "exact")),
        ("cases_times_draws", ("--case", "all")),
    ],
)
def test_what_would_exhaust_the_machine_is_refused(cli, name, flags):
    ran = cli("run", INPUTS / f"{name}.yaml", *flags)
    assert (ran.code, "limit of" in ran.err) == (2, True)


def test_arrays_and_mappings_are_accepted_from_python():
    program = [{"for": "k in range(2)", "do": "rx(pi * turns[k]) q[k]"}, "measure q -> m"]
    spec = puzzle(program, 2, params={"turns": [0, 0]})
    report = qspec.run(spec, params={"turns": np.array([1, 0])}, noise={"readout": 1}, shots=5)
    assert report.circuits[0].counts.as_text() == {"01": 5}
