"""Exported programs, run by other tools and read by their manifest alone, agree with `exact`."""

import json
import runpy
import subprocess
import sys
from collections import Counter

import pytest
import stim
from qiskit import qasm3, qpy, transpile
from qiskit_aer import AerSimulator

import qspec
from tests.backends.random_programs import random_puzzle
from tests.support import INPUTS, assert_sampled_from, distribution, puzzle

SHOTS = 2000


def exported(spec, target, folder, **options):
    qspec.export(qspec.compile(spec, **options), to=target, folder=folder)
    return json.loads((folder / "manifest.json").read_text())["circuits"]


def outcome(entry, record):
    bits = [bit for register in entry["bits"].values() for bit in register]
    return "".join(str((sum(record[k] for k in bit["xor"]) + bit["flip"]) % 2) for bit in bits)


def on_aer(circuit, entry):
    simulator = AerSimulator(seed_simulator=1)
    native = transpile(circuit, basis_gates=["u", "cx", "if_else"], optimization_level=0)
    counts = Counter()
    for key, times in simulator.run(native, shots=SHOTS).result().get_counts().items():
        counts[outcome(entry, [int(digit) for digit in reversed(key)])] += times
    return counts


@pytest.mark.parametrize("seed", range(8))
def test_stim(seed, tmp_path):
    spec = random_puzzle(seed, clifford=True, feedback=bool(seed % 4))
    shares = Counter()
    for entry in exported(spec, "stim", tmp_path):
        circuit = stim.Circuit.from_file(tmp_path / entry["file"])
        records = circuit.compile_sampler(seed=len(shares)).sample(SHOTS).astype(int).tolist()
        for record, times in Counter(map(tuple, records)).items():
            if all(
                sum(all(record[t["record"]] == t["is"] for t in term) for term in condition["xor"])
                % 2
                for condition in entry["conditions"]
            ):
                shares[outcome(entry, record)] += times / SHOTS
    expected = distribution(spec)
    assert shares.keys() <= expected.keys()
    for key, chance in expected.items():
        assert abs(shares[key] - chance) < (6 * (chance * SHOTS) ** 0.5 + 4) / SHOTS


@pytest.mark.parametrize("seed", range(5))
def test_qpy(seed, tmp_path):
    spec = random_puzzle(seed, clifford=False, feedback=bool(seed % 2))
    (entry,) = exported(spec, "qpy", tmp_path)
    with (tmp_path / entry["file"]).open("rb") as file:
        assert_sampled_from(on_aer(qpy.load(file)[0], entry), distribution(spec))


@pytest.mark.parametrize("seed", range(8))
def test_qasm3(seed, tmp_path):
    spec = random_puzzle(seed, clifford=False, feedback=bool(seed % 4))
    (entry,) = exported(spec, "qasm3", tmp_path)
    assert_sampled_from(on_aer(qasm3.load(tmp_path / entry["file"]), entry), distribution(spec))


@pytest.mark.parametrize("name", ["two_bit_condition", "unmeasured_bit"])
def test_qasm3_defines_what_it_relies_on_and_loads_in_qiskit(name, tmp_path):
    spec = qspec.load(INPUTS / f"{name}.yaml")
    (entry,) = exported(spec, "qasm3", tmp_path)
    text = (tmp_path / entry["file"]).read_text()
    assert ("^" in text, "reset" in text) == (False, True)
    assert_sampled_from(on_aer(qasm3.loads(text), entry), distribution(spec))


@pytest.mark.parametrize("seed", range(6))
def test_script(seed, tmp_path, monkeypatch, capsys):
    spec = random_puzzle(seed, clifford=seed > 3, feedback=bool(seed % 2))
    (entry,) = exported(spec, "qiskit", tmp_path)
    monkeypatch.setattr(sys, "argv", ["script", str(SHOTS)])
    monkeypatch.setattr("qiskit_aer.AerSimulator", lambda: AerSimulator(seed_simulator=1))
    runpy.run_path(str(tmp_path / entry["file"]), run_name="__main__")
    assert_sampled_from(json.loads(capsys.readouterr().out), distribution(spec))


def test_script_needs_no_qspec_and_keeps_a_title_as_text(tmp_path):
    title = '"""\'\nraise SystemExit(9) # {x} \\'
    spec = puzzle(["x q[0]", "measure q -> m"], 3, title=title)
    (entry,) = exported(spec, "qiskit", tmp_path)
    start = "import runpy, sys; sys.modules['qspec'] = None; sys.argv.pop(0); "
    start += "runpy.run_path(sys.argv[0], run_name='__main__')"
    printed = subprocess.check_output([sys.executable, "-c", start, tmp_path / entry["file"], "5"])
    assert json.loads(printed) == {"100": 5}


def test_manifest_gives_each_question_its_weight(tmp_path):
    entries = exported("magic_square", "stim", tmp_path)
    assert [entry["weight"] for entry in entries] == [1 / 9] * 9
    for number, entry in enumerate(entries):
        circuit = stim.Circuit.from_file(tmp_path / entry["file"])
        for record in circuit.compile_sampler(seed=1).sample(50).astype(int):
            a0, a1, b0, b1 = map(int, outcome(entry, record))
            assert [a0, a1, a0 ^ a1][number % 3] == [b0, b1, 1 ^ b0 ^ b1][number // 3]
