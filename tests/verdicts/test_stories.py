"""Joint tables, transcripts, and puzzles whose draws are sampled."""

import pytest

import qspec
from tests.support import puzzle

WORDS = ["a in range(256)", "b in range(256)"]
ADDING = [{"if": "(a + b) % 4 == 0", "then": "x q"}, "measure q -> m"]


def test_a_joint_table():
    (table,) = qspec.run("superdense_coding", backend="exact").cases[0].histograms
    assert table.name == "sent, got"
    assert table.shares == pytest.approx(
        {f"{bits}, {bits}": 1 / 4 for bits in ("00", "01", "10", "11")}
    )


@pytest.mark.parametrize("backend", ["exact", "stim"])
def test_a_transcript_tells_single_shots(backend, cli):
    command = ("run", "bb84", "--backend", backend, "--transcript", 200, "--seed", 1)
    shots = cli(*command, "--json").json["cases"][0]["transcript"]
    assert (len(shots), [*shots[0]]) == (
        200,
        ["sent", "alice", "eve", "bob", "overheard", "got", "kept"],
    )
    assert all((s["kept"] == "true") == (s["alice"] == s["bob"]) for s in shots)
    assert all(s["got"] == s["sent"] for s in shots if s["alice"] == s["eve"] == s["bob"])
    assert len({tuple(shot.values()) for shot in shots}) > 20
    assert "overheard" in cli(*command).out


def test_a_game_s_transcript():
    report = qspec.run("chsh", transcript=30, seed=1)
    for shot in report.cases[0].transcript:
        x, y, a, b = (int(shot[name]) for name in "xyab")
        assert (shot["win"] == "true") == (a ^ b == x * y)
    assert "Single shots" in report._repr_html_()


def test_too_many_draws_are_sampled():
    spec = puzzle(
        ADDING,
        1,
        draw=WORDS,
        outputs={"total": "a + b"},
        show=["m"],
        expect=["P(m == 1) == 1/4", "mean(total) > 200"],
    )
    report = qspec.run(spec, seed=1)
    assert (report.verdict, report.cases[0].draws) == ("pass", 1000)
    for claim, truth in zip(report.claims, (1 / 4, 255), strict=True):
        assert claim.interval[0] < truth < claim.interval[1]
    labels = [[c.label for c in qspec.run(spec, seed=s, draws=5).circuits] for s in (1, 1, 2)]
    assert labels[0] == labels[1] != labels[2]


def test_draws_that_depend_on_each_other_are_not_sampled():
    with pytest.raises(qspec.SpecError, match="no draw depend on another"):
        qspec.run(puzzle(ADDING, 1, draw=["a in range(256)", "b in range(a)"]))
