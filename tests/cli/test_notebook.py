"""Runs the `%%qspec` cell in a real IPython kernel."""

import json
import re

import pytest
from jupyter_client.manager import start_new_kernel

COIN = """\
qspec: 1
kind: puzzle
params: {n: 1}
registers:
  q: {qubits: n}
program: [x q, measure q -> m]
expect: P(sum(m) == 3) > 1/2
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebook")


@pytest.fixture(scope="module")
def execute(folder):
    """Gives the content of each kind of output that a cell made."""
    manager, client = start_new_kernel(startup_timeout=180, cwd=str(folder))

    def run(code):
        messages = []
        client.execute_interactive(code, output_hook=messages.append, timeout=180)
        outputs = {message["msg_type"]: message["content"] for message in messages}
        contents = [message["content"] for message in messages]
        printed = (c.get("text") or c.get("data", {}).get("text/plain", "") for c in contents)
        return outputs | {"printed": "".join(printed)}

    try:
        loaded = run("%load_ext qspec")
        assert "error" not in loaded
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_the_report_is_the_cells_result(execute, folder):
    execute("width = 3")
    shown = execute("%%qspec --set n={width} --shots 70 --save 'my run.json'\n" + COIN)
    assert "Outcomes of m" in shown["execute_result"]["data"]["text/html"]
    assert execute("print(_.verdict)")["printed"] == "pass\n"
    assert (folder / "my run.json").exists()
    assert json.loads(execute("%%qspec --json\n" + COIN)["printed"])["verdict"] == "fail"


def test_errors_have_the_cells_lines_and_no_traceback(execute):
    lines = execute("%%qspec\n" + COIN.replace("x q", "x qq"))["error"]["traceback"]
    assert lines[0] == "<cell>:7:13: error: `qq` is not a register of qubits"
    assert lines[-1] == "  help: did you mean `q`?"


@pytest.mark.parametrize(
    ("line", "cause"), [("--shot 5", "--shot"), ("--shots 0", "0 shots"), ("--case 'a", "quote")]
)
def test_bad_options(execute, line, cause):
    assert cause in execute(f"%%qspec {line}\n{COIN}")["error"]["traceback"][0]


def test_it_has_every_option_of_run(execute, cli):
    def flags(text):
        return set(re.findall(r"--[a-z]{3}[a-z-]*", re.sub(r"\x1b\[[0-9;]*m", "", text)))

    outputs = execute("%%qspec --help\n" + COIN)
    assert flags(outputs["printed"]) >= flags(cli("run", "--help").out) > {"--seed"}
