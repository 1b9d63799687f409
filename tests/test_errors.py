"""Each spec in `errors/` gives exactly the messages in the text file beside it."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "errors"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.yaml")), ids=lambda path: path.stem)
def test_messages(path, cli, monkeypatch):
    monkeypatch.chdir(FOLDER)
    checked, run = cli("check", path.name), cli("run", path.name)
    assert (checked.code, checked.err) == (2, path.with_suffix(".txt").read_text())
    assert (run.code, run.out) == (2, "")
    assert run.err.startswith(f"{path.name}:")


def test_stim_names_the_line_that_it_cannot_run(cli, monkeypatch):
    monkeypatch.chdir(FOLDER.parents[1])
    refused = cli("run", "specs/chsh.yaml", "--backend", "stim")
    assert refused.code == 2
    assert refused.err.startswith("specs/chsh.yaml:31:9: error: Stim cannot run this step")
