"""No command loses a file, and no failure to write passes for a verdict."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

SPEC = (ROOT / "specs" / "chsh.yaml").read_text()
SWEEP = ("sweep", "a.yaml", "--vary", "readout=0,0.1")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.yaml", "b.yaml"):
        Path(name).write_text(SPEC)
    Path("link.html").symlink_to("a.yaml")


@pytest.mark.parametrize(
    "command",
    [
        ("run", "a.yaml", "--html", "a.yaml"),
        ("run", "a.yaml", "--html", "link.html"),
        ("run", "--save", "a.yaml", "b.yaml"),
        ("run", "a.yaml", "--save", "r.json", "--html", "./r.json"),
        (*SWEEP, "--csv", "a.yaml"),
        (*SWEEP, "--save", "b.yaml"),
        (*SWEEP, "--save", "r.json", "--csv", "r.json"),
        ("analyze", "a.yaml", "--emit", "b.yaml"),
        ("analyze", "a.yaml", "--emit", "a.yaml", "--force"),
        ("test", "a.yaml", "--junitxml", "b.yaml"),
    ],
    ids=" ".join,
)
def test_an_output_never_replaces_a_spec_or_another_output(cli, command):
    assert cli(*command).code == 2
    assert Path("a.yaml").read_text() == Path("b.yaml").read_text() == SPEC
    assert not Path("r.json").exists()


def test_emit_replaces_only_what_it_wrote_unless_forced(cli):
    emit = ("analyze", "a.yaml", "--only", "classical", "--emit-classical", "best.yaml")
    assert (cli(*emit).code, cli(*emit).code) == (0, 0)
    with Path("best.yaml").open("a") as file:
        file.write("# my notes\n")
    assert (cli(*emit).code, cli(*emit, "--force").code) == (2, 0)


def test_compile_removes_its_stale_circuits_and_nothing_else(cli):
    Path("out").mkdir()
    Path("out/manifest.json").write_text('{"name": "my app"}')
    Path("out/notes.stim").write_text("H 0")
    export = ("--to", "stim", "-o", "out")
    assert cli("compile", "magic_square", *export).code == 2
    assert cli("compile", "magic_square", *export, "--force").code == 0
    written = cli("compile", "mermin_ghz", *export).out.split()
    assert set(map(str, Path("out").iterdir())) == {*written, "out/notes.stim"}


def test_a_link_is_written_through_and_a_mode_is_kept(cli):
    Path("real.json").touch(0o640)
    Path("link.json").symlink_to("real.json")
    assert cli("run", "a.yaml", "--save", "link.json", "--html", os.devnull).code == 0
    assert Path("link.json").is_symlink()
    assert Path(os.devnull).is_char_device()
    assert (Path("real.json").stat().st_mode & 0o777, Path("real.json").read_text()[0]) == (
        0o640,
        "{",
    )
    Path("real.json").chmod(0o440)
    assert "read-only" in cli("run", "a.yaml", "--save", "link.json").err


def test_a_dry_run_says_that_it_writes_no_page(cli):
    ran = cli("run", "a.yaml", "--backend", "fake_lima", "--dry-run", "--html", "r.html", "--json")
    assert "`r.html` is not written" in ran.err
    assert "`r.html` is not written" in ran.json["warnings"][0]["message"]


def run_into(stream, *flags):
    command = [sys.executable, "-m", "qspec", "run", "magic_square", *flags]
    return subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(("flags", "code"), [((), 0), (("--noise", "readout=0.3", "--json"), 1)])
def test_a_closed_pipe_leaves_the_verdict_s_code(flags, code):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        ran = run_into(pipe, *flags)
    assert (ran.returncode, ran.stderr) == (code, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device stands for a full disk")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        ran = run_into(full)
    assert ran.returncode == 2
    assert ran.stderr == "error: cannot write the output: No space left on device\n"
