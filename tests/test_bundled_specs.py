"""The bundled puzzles against values known from elsewhere."""

from itertools import combinations
from math import cos, pi

import pytest

import qspec
from tests.support import ROOT


def altered(name, old, new):
    text = (ROOT / "specs" / f"{name}.yaml").read_text()
    assert old in text
    return qspec.loads(text.replace(old, new, 1))


GAMES_ON_BACKENDS = [
    (name, backend)
    for name in ("magic_square", "chsh", "mermin_ghz")
    for backend in ("aer", "exact", "stim")
    if (name, backend) != ("chsh", "stim")
]
WRONG = {
    "magic_square": [("P(win) == 1", "P(win) == 8/9"), ("2: A2 qa", "2: A3 qa")],
    "chsh": [("== 3/4", "== 0.76"), ("ry(-x * pi/2)", "ry(-x * pi/3)")],
    "mermin_ghz": [("P(win) == 1", "P(win) < 0.9"), ("- h q[0]", "- sx q[0]")],
}


@pytest.mark.parametrize(("name", "backend"), GAMES_ON_BACKENDS)
def test_a_game_passes_until_a_claim_or_a_gate_is_made_wrong(name, backend):
    assert qspec.run(name, backend=backend, seed=1).verdict == "pass"
    for old, new in WRONG[name]:
        assert qspec.run(altered(name, old, new), backend=backend, seed=1).verdict == "fail"


@pytest.mark.parametrize(
    ("name", "rate"),
    [
        ("chsh", cos(pi / 8) ** 2),
        ("magic_square_gates", 1),
        ("magic_square_pauli", 1),
        ("magic_square_classical", 8 / 9),
    ],
)
def test_win_rates(name, rate):
    assert qspec.run(name, backend="exact").cases[0].game.overall.rate == pytest.approx(rate)


def test_mermin_has_its_classical_value_for_each_size():
    report = qspec.run("mermin_ghz", case="1", shots=100, seed=1)
    assert [case.game.classical_value for case in report.cases] == [3 / 4, 3 / 4, 5 / 8, 5 / 8]


@pytest.mark.parametrize("backend", ["stim", "aer"])
@pytest.mark.parametrize("n", range(3, 17))
def test_one_false_coin_is_found_in_every_even_shot(n, backend):
    spec = qspec.load("counterfeit_coin")
    for fake in range(n):
        report = qspec.run(spec, backend=backend, params={"n": n, "fake": fake}, shots=100, seed=n)
        even = {key[1:] for key in report.circuits[0].counts.as_text() if key[0] == "0"}
        assert even == {
            "0" * fake + "1" + "0" * (n - 1 - fake),
            "1" * fake + "0" + "1" * (n - 1 - fake),
        }
        assert report.cases[0].histograms[0].shares.keys() == {str(fake), "none"}


def test_one_false_coin_of_ten_thousand():
    report = qspec.run("counterfeit_coin", params={"n": 10_000, "fake": 9_876}, shots=2000, seed=1)
    assert (report.backend, report.verdict) == ("stim", "pass")
    assert report.cases[0].histograms[0].shares.keys() == {"9876", "none"}


@pytest.mark.parametrize("backend", ["stim", "aer", "exact"])
def test_retrying_answers_in_nearly_every_shot(backend):
    report = qspec.run("counterfeit_coin_retry", backend=backend, shots=3000, seed=1)
    assert report.verdict == "pass"
    assert report.cases[0].histograms[0].shares["6"] > 0.99


def coins(n, fakes, rounds):
    params = {"n": n, "fakes": fakes, "rounds": rounds}
    weighings, success = qspec.run("counterfeit_coins", backend="exact", params=params).claims
    return weighings.value, success.value


@pytest.mark.parametrize(("n", "k", "least_with_one"), [(6, 2, 0.6113), (8, 3, 0.4636)])
def test_several_false_coins_at_every_placement(n, k, least_with_one):
    placements = list(combinations(range(n), k))
    assert all(coins(n, fakes, 1) == (5, pytest.approx(1, abs=1e-9)) for fakes in placements)
    assert min(coins(n, fakes, 0)[1] for fakes in placements) == pytest.approx(
        least_with_one, abs=1e-4
    )


def test_two_false_coins_with_one_weighing():
    assert coins(6, [1, 4], 0) == (1, pytest.approx(0.615234375, abs=1e-12))


@pytest.mark.parametrize("name", ["counterfeit_coins", "deutsch_jozsa", "grover_queens"])
def test_oracle_puzzles_pass_on_aer(name):
    assert qspec.run(name, backend="aer", seed=1).verdict == "pass"
